subroutine sums(n, a, s, q)
  integer :: n, i
  real(8) :: a(n), s(4)
  real(8), allocatable :: q
  !$omp target teams distribute parallel do reduction(+:s)
  do i = 1, n
    s(1 + mod(i, 4)) = s(1 + mod(i, 4)) + a(i)
  end do
  !$omp target teams distribute parallel do reduction(+:q)
  do i = 1, n
    q = q + a(i)
  end do
  !$omp target
  if (n < 0) error stop
  !$omp end target
end
