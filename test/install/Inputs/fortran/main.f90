program main
  integer :: a(100), i
  !$omp target teams distribute parallel do
  do i = 1, 100
    a(i) = i
  end do
  print *, sum(a)
end program
