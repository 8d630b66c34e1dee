! Reductions of each operator and type, across threads and across teams.
! On the host, flang's reductions across teams hang, with or without the plugin.
! CHECK-DAG: kernel 'operators:{{[0-9]+}}' is launched {{.*}} reduces in lasting memory
! CHECK-DAG: kernel 'shapes:{{[0-9]+}}' is launched with a block for every 128 iterations
program reductions
  implicit none
  integer :: sizes(5) = [0, 1, 33, 1000, 4099], k
  do k = 1, size(sizes)
    call operators(sizes(k))
    call types(sizes(k))
    call shapes(sizes(k), k)
  end do
  call many_teams(150000)
  print '(a)', 'OK'
contains
  subroutine operators(n)
    integer, intent(in) :: n
    integer :: a(n), i, total, low, high, bits
    logical :: every
    a = [(mod(i * 37, 101) - 50, i = 1, n)]
    total = 5
    low = 7
    high = -7
    bits = 3
    every = .true.
    !$omp target teams distribute parallel do reduction(+: total) reduction(min: low) &
    !$omp   reduction(max: high) reduction(ieor: bits) reduction(.and.: every)
    do i = 1, n
      total = total + a(i)
      low = min(low, a(i))
      high = max(high, a(i))
      bits = ieor(bits, a(i))
      every = every .and. a(i) < 50
    end do
    call check(total == 5 + sum(a), 'sum')
    call check(low == min(7, minval(a)) .and. high == max(-7, maxval(a)), 'extremes')
    call check(bits == ieor(3, iparity(a)) .and. (every .eqv. all(a < 50)), 'logic')
  end subroutine

  subroutine types(n)
    integer, intent(in) :: n
    integer :: i
    integer(2) :: short
    real(8) :: dot
    complex(8) :: z
    short = 1
    dot = 0.5
    z = (1, 2)
    !$omp target teams distribute parallel do reduction(+: short, dot)
    do i = 1, n
      short = short + 1_2
      dot = dot + i
    end do
    !$omp target teams distribute parallel do reduction(+: z)
    do i = 1, n
      z = z + cmplx(1, i, 8)
    end do
    call check(short == n + 1 .and. dot == 0.5_8 + n * (n + 1) / 2, 'short and real')
    call check(z == cmplx(1 + n, 2 + n * (n + 1) / 2, 8), 'complex')
  end subroutine

  subroutine shapes(n, k)
    integer, intent(in) :: n, k
    integer :: i, j, s
    s = 0
    !$omp target parallel do reduction(+: s) map(s)
    do i = 1, n
      s = s + i
    end do
    call check(s == n * (n + 1) / 2, 'one team')
    s = 0
    !$omp target teams distribute reduction(+: s)
    do i = 1, n
      s = s + i
    end do
    call check(s == n * (n + 1) / 2, 'no region')
    s = 0
    !$omp target teams distribute parallel do reduction(+: s) num_threads(9 * k)
    do i = 1, n
      s = s + i
    end do
    call check(s == n * (n + 1) / 2, 'idle threads')
    s = 0
    !$omp target teams distribute parallel do collapse(2) reduction(+: s) num_teams(5)
    do j = 1, k
      do i = 1, n
        s = s + j
      end do
    end do
    call check(s == n * k * (k + 1) / 2, 'collapse')
  end subroutine

  ! More teams than the launch's buffer has records.
  subroutine many_teams(n)
    use omp_lib
    integer, intent(in) :: n
    integer :: i, s
    s = 0
    !$omp target teams distribute parallel do reduction(+: s)
    do i = 1, n
      s = s + mod(i, 3)
    end do
    call check(s == n, 'many teams')
    s = 0
    !$omp target teams distribute parallel do reduction(+: s)
    do i = 1, n
      if (omp_get_team_num() < omp_get_num_teams()) s = s + 1
    end do
    call check(s == n, 'observed teams')
  end subroutine

  include 'check.inc'
end program
