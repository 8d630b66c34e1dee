! Combined loops: bounds, steps, kinds of index, collapse and clauses.
! RUN: %on-host
! CHECK-DAG: kernel 'triad:{{[0-9]+}}' runs without the OpenMP runtime, as a flat loop
! CHECK-DAG: marked 2 load(s) of kernel 'triad:
! CHECK-DAG: kernel 'triad:{{[0-9]+}}' is launched with two iterations a thread
! CHECK-DAG: kernel 'nest:{{[0-9]+}}' is launched with {{.*}} that the host computes
program loops
  implicit none
  integer :: sizes(6) = [0, 1, 31, 129, 1000, 5003], k
  do k = 1, size(sizes)
    call triad(sizes(k))
    call strides(sizes(k))
    call wide_index(int(sizes(k), 8))
    call clauses(sizes(k), k)
    call one_team(sizes(k))
  end do
  call nest(7, 9, 11)
  call nest(3, 0, 5)
  call beyond_grid(450000)
  print '(a)', 'OK'
contains
  subroutine triad(n)
    integer, intent(in) :: n
    real(8) :: a(n), b(n), c(n), s
    integer :: i
    b = [(i, i = 1, n)]
    c = 2 * b
    s = 3
    !$omp target teams distribute parallel do map(from: a) map(to: b, c)
    do i = 1, n
      a(i) = b(i) + s * c(i)
    end do
    call check(all(a == 7 * b), 'triad')
  end subroutine

  subroutine strides(n)
    integer, intent(in) :: n
    integer :: a(-5:n), want(-5:n), i
    a = 0
    want = 0
    want(n:-5:-3) = 1
    want(-4:n:7) = want(-4:n:7) + 2
    !$omp target teams distribute parallel do
    do i = n, -5, -3
      a(i) = a(i) + 1
    end do
    !$omp target teams distribute parallel do simd
    do i = -4, n, 7
      a(i) = a(i) + 2
    end do
    call check(all(a == want), 'strides')
  end subroutine

  subroutine wide_index(n)
    integer(8), intent(in) :: n
    integer(8), parameter :: base = 2_8**40
    integer(8) :: a(n), i
    a = 0
    !$omp target teams loop
    do i = base + 1, base + n
      a(i - base) = a(i - base) + i
    end do
    call check(all(a == [(base + i, i = 1, n)]), 'wide_index')
  end subroutine

  subroutine clauses(n, k)
    use omp_lib
    integer, intent(in) :: n, k
    integer :: a(n), i, t, scratch(4), table(3)
    logical :: wide
    ! On the host, flang's code for a false `if` fails an assertion of libomp.
    wide = k > 3 .or. omp_get_num_devices() == 0
    a = 0
    table = [10, 20, 30]
    !$omp target teams distribute parallel do num_teams(3) thread_limit(40) private(t, scratch)
    do i = 1, n
      t = 2 * i
      scratch = t
      a(i) = a(i) + scratch(1 + mod(i, 4))
    end do
    !$omp target teams distribute parallel do num_threads(k + 30) schedule(static, 4)
    do i = 1, n
      a(i) = a(i) + table(1 + mod(i, 3))
    end do
    !$omp target teams distribute parallel do if(parallel: wide)
    do i = 1, n
      a(i) = a(i) + 1
    end do
    call check(all(a == [(2 * i + table(1 + mod(i, 3)) + 1, i = 1, n)]), 'clauses')
  end subroutine

  subroutine one_team(n)
    integer, intent(in) :: n
    integer :: a(n), i
    a = 1
    !$omp target parallel do
    do i = 1, n
      a(i) = a(i) + i
    end do
    !$omp target
    do i = 2, n
      a(i) = a(i) - a(i - 1)
    end do
    !$omp end target
    call check(all(a(2:) + a(:n - 1) == [(i + 1, i = 2, n)]), 'one_team')
  end subroutine

  subroutine nest(nx, ny, nz)
    integer, intent(in) :: nx, ny, nz
    integer :: a(nx, ny, nz), i, j, k
    a = 0
    !$omp target teams distribute parallel do collapse(3)
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          a(i, j, k) = a(i, j, k) + i + nx * (j - 1 + ny * (k - 1))
        end do
      end do
    end do
    call check(all(pack(a, .true.) == [(i, i = 1, size(a))]), 'nest')
  end subroutine

  ! More iterations than the default grid has threads.
  subroutine beyond_grid(n)
    integer, intent(in) :: n
    integer(1), allocatable :: a(:)
    integer :: i
    allocate (a(n), source=1_1)
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = a(i) + 1_1
    end do
    call check(all(a == 2), 'beyond_grid')
  end subroutine

  include 'check.inc'
end program
