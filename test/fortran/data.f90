! Descriptors, derived types, module variables and procedures in kernels.
! RUN: %on-host
! CHECK-DAG: global instead of generic
! CHECK-DAG: may stay on the device for later kernels
! CHECK-DAG: is not copied back {{.*}} kernel 'objects:
module fields
  implicit none
  type point
    real :: x, y
  end type
  type grid
    integer :: n
    real, allocatable :: cells(:, :)
  end type
  integer :: offset = 0
  !$omp declare target(offset)
contains
  pure real function norm(p)
    !$omp declare target
    type(point), intent(in) :: p
    norm = abs(p%x) + abs(p%y) + offset
  end function

  subroutine copy(from, to)
    !$omp declare target
    integer, intent(in) :: from
    integer, intent(out) :: to
    to = from + 1
  end subroutine

  subroutine smooth(old, new)
    real, intent(in) :: old(0:, 0:)
    real, intent(inout) :: new(0:, 0:)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, ubound(old, 2) - 1
      do i = 1, ubound(old, 1) - 1
        new(i, j) = old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)
      end do
    end do
  end subroutine
end module

program data
  use fields
  implicit none
  call descriptors(21)
  call objects(200)
  call histogram(3000)
  call time_loop(500)
  call chained_calls(100, 0)
  print '(a)', 'OK'
contains
  subroutine descriptors(n)
    integer, intent(in) :: n
    type(grid) :: g
    real, allocatable :: next(:, :)
    integer :: i
    allocate (g%cells(n, n), source=1.)
    allocate (next(n, n), source=0.)
    call smooth(g%cells, next)
    call check(sum(next) == 4 * (n - 2)**2, 'assumed shape')
    !$omp target teams distribute parallel do map(g%cells)
    do i = 1, n
      g%cells(i, i) = i
    end do
    call check(sum(g%cells) == n * n - n + n * (n + 1) / 2, 'component')
  end subroutine

  subroutine objects(n)
    integer, intent(in) :: n
    type(point) :: p(n)
    real :: r(n)
    integer :: i
    p = [(point(i, -2 * i), i = 1, n)]
    offset = 5
    !$omp target update to(offset)
    !$omp target teams distribute parallel do
    do i = 1, n
      r(i) = norm(p(i))
    end do
    call check(all(r == [(3 * i + 5, i = 1, n)]), 'objects')
  end subroutine

  subroutine histogram(n)
    integer, intent(in) :: n
    integer :: bins(0:9), i
    bins = 0
    !$omp target teams distribute parallel do
    do i = 1, n
      !$omp atomic
      bins(mod(i, 10)) = bins(mod(i, 10)) + 1
    end do
    call check(all(bins == n / 10), 'histogram')
  end subroutine

  subroutine time_loop(n)
    integer, intent(in) :: n
    integer :: a(n), b(n), i, step
    a = 0
    do step = 1, 10
      !$omp target teams distribute parallel do
      do i = 1, n
        call copy(a(i), b(n + 1 - i))
      end do
      !$omp target teams distribute parallel do
      do i = 1, n
        call copy(b(i), a(i))
      end do
      if (step == 5) a(7) = a(7) + 100
    end do
    call check(sum(a) == 20 * n + 100 .and. a(n - 6) == 120, 'time_loop')
  end subroutine

  ! Within one call, the arguments are apart. Between two calls they are not.
  subroutine chained_calls(n, shift)
    integer, intent(in) :: n, shift
    integer :: a(n), b(n), c(n), i
    a = 1
    b = 0
    !$omp target teams distribute parallel do
    do i = 1, n
      call copy(a(i), b(i))
      call copy(b(i), c(i + shift))
    end do
    call check(all(c == 3), 'chained_calls')
  end subroutine

  include 'check.inc'
end program
