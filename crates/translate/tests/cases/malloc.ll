; from 2.7 to 3.0
define void @churn(i32 %count) {
  %many = malloc double, i32 %count
  free double* %many
  ret void
}
