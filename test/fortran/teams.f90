! Teams with sequential code, whose locals flang leaves on the stack.
! RUN: %on-host
! CHECK-DAG: kernel 'row_sums:{{[0-9]+}}' runs {{.*}} with a warp or a block for each team
! CHECK-DAG: kernel 'no_region:{{[0-9]+}}' runs {{.*}} as a flat loop
! CHECK-DAG: the loop runs on the threads of the whole grid
program teams
  implicit none
  integer :: sizes(4) = [0, 1, 37, 300], k
  do k = 1, size(sizes)
    call row_sums(sizes(k), 50)
    call row_sums(9, sizes(k))
    call rows(sizes(k), 70)
    call tiles(sizes(k))
    call no_region(sizes(k))
    call two_loops(sizes(k))
    call steps(sizes(k))
    call beside_region(sizes(k))
  end do
  call orphans(70)
  call lanes(70)
  print '(a)', 'OK'
contains
  subroutine row_sums(n, m)
    integer, intent(in) :: n, m
    integer :: a(m, n), y(n), t, i, j
    a = reshape([(mod(i, 13), i = 1, n * m)], [m, n])
    !$omp target teams distribute private(t)
    do i = 1, n
      t = i
      !$omp parallel do reduction(+: t)
      do j = 1, m
        t = t + a(j, i)
      end do
      y(i) = t
    end do
    call check(all(y == sum(a, 1) + [(i, i = 1, n)]), 'row_sums')
  end subroutine

  ! The sequential update must happen once for each row.
  subroutine rows(n, m)
    integer, intent(in) :: n, m
    integer :: a(m, n), visits(n), i, j
    visits = 0
    !$omp target teams distribute
    do i = 1, n
      visits(i) = visits(i) + i
      !$omp parallel do
      do j = 1, m
        a(j, i) = visits(i) + j
      end do
    end do
    call check(all(a == reshape([((i + j, j = 1, m), i = 1, n)], [m, n])), 'rows')
  end subroutine

  subroutine tiles(n)
    integer, intent(in) :: n
    integer :: a(64, n), tile(64), i, j
    a = reshape([(i, i = 1, size(a))], shape(a))
    !$omp target teams distribute private(tile)
    do i = 1, n
      !$omp parallel do
      do j = 1, 64
        tile(j) = a(j, i)
      end do
      !$omp parallel do
      do j = 1, 64
        a(j, i) = tile(65 - j)
      end do
    end do
    call check(all(pack(a(64:1:-1, :), .true.) == [(i, i = 1, size(a))]), 'tiles')
  end subroutine

  subroutine no_region(n)
    integer, intent(in) :: n
    integer :: a(n), i, j
    a = 0
    !$omp target teams distribute
    do i = 1, n
      do j = 1, i
        a(i) = a(i) + j
      end do
    end do
    !$omp target teams distribute num_teams(4)
    do i = 1, n
      a(i) = 2 * a(i)
    end do
    call check(all(a == [(i * (i + 1), i = 1, n)]), 'no_region')
  end subroutine

  subroutine two_loops(n)
    integer, intent(in) :: n
    integer :: a(n), b(n), count, i
    count = 0
    !$omp target map(count)
    count = count + 1
    !$omp parallel
    !$omp do
    do i = 1, n
      a(i) = i
    end do
    !$omp do reduction(+: count)
    do i = 1, n
      count = count + a(n + 1 - i)
    end do
    !$omp do
    do i = 1, n
      b(i) = count
    end do
    !$omp end parallel
    !$omp end target
    call check(all(b == 1 + n * (n + 1) / 2), 'two_loops')
  end subroutine

  subroutine steps(n)
    integer, intent(in) :: n
    integer :: a(n, 3), i, k
    a = 0
    !$omp target teams private(k)
    do k = 1, 3
      !$omp distribute parallel do
      do i = 1, n
        a(i, k) = a(i, k) + k
      end do
    end do
    !$omp end target teams
    call check(all(a == spread([1, 2, 3], 1, n)), 'steps')
  end subroutine

  ! flang marks both kernels SPMD.
  subroutine beside_region(n)
    integer, intent(in) :: n
    integer :: a(n), totals(2), t, i
    totals = 0
    !$omp target
    totals(1) = totals(1) + 1
    t = 0
    !$omp parallel do reduction(+: t)
    do i = 1, n
      t = t + totals(1)
    end do
    totals(2) = t
    !$omp end target
    call check(all(totals == [1, n]), 'beside_region')
    t = 0
    !$omp target parallel do
    do i = 1, n
      !$omp atomic capture
      t = t + 1
      a(i) = t
      !$omp end atomic
    end do
    call check(sum(a) == n * (n + 1) / 2, 'shared local')
  end subroutine

  ! One thread changes the argument between the others' two reads of it.
  subroutine count_and_spread(count, row)
    !$omp declare target
    integer, intent(inout) :: count(1), row(70)
    integer :: seen, j
    seen = count(1)
    !$omp barrier
    !$omp do
    do j = 1, 1
      count(j) = seen + 1
    end do
    seen = count(1)
    !$omp do
    do j = 1, 70
      row(j) = seen
    end do
  end subroutine

  subroutine orphans(n)
    integer, intent(in) :: n
    integer :: counts(n), a(70, n), i
    counts = 0
    !$omp target teams distribute
    do i = 1, n
      !$omp parallel
      call count_and_spread(counts(i), a(1, i))
      call count_and_spread(counts(i), a(1, i))
      !$omp end parallel
    end do
    call check(all(a == 2), 'orphans')
  end subroutine

  subroutine lanes(n)
    integer, intent(in) :: n
    integer :: a(n, n), j
    a = 1
    !$omp target simd
    do j = 1, n
      a(j, 3) = a(j, 3) + j
    end do
    call check(all(a(:, 3) == [(j + 1, j = 1, n)]), 'lanes')
  end subroutine

  include 'check.inc'
end program
