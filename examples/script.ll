; A RenderScript script that exports one variable and one kernel.
target triple = "armv7-none-linux-gnueabi"

@gain = global float 1.0

define float @amplify(float %sample) {
  %gain = load float, ptr @gain
  %result = fmul float %sample, %gain
  ret float %result
}

!\23pragma = !{!0}
!\23rs_export_var = !{!1}
!\23rs_export_foreach_name = !{!2}
!\23rs_export_foreach = !{!3}

!0 = !{!"version", !"1"}
!1 = !{!"gain", !"1"}
!2 = !{!"amplify"}
!3 = !{!"35"}
