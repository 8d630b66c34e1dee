! Shared by every program: it prints OK, or names the failed case and exits 1.
subroutine check(holds, name)
  logical, intent(in) :: holds
  character(*), intent(in) :: name
  if (holds) return
  print '(2a)', 'FAIL ', name
  stop 1
end subroutine
