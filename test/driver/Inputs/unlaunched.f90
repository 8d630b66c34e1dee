subroutine never(cell)
  integer :: cell
  !$omp target if(.false.) map(cell)
  cell = 1
  !$omp end target
end subroutine
