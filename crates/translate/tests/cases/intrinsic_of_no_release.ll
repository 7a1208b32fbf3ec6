; from 18 to 9
declare <4 x double> @llvm.x86.sse41.pmaxsd(<4 x double>, <4 x double>)

define <4 x double> @most(<4 x double> %a, <4 x double> %b) {
  %most = call <4 x double> @llvm.x86.sse41.pmaxsd(<4 x double> %a, <4 x double> %b)
  ret <4 x double> %most
}
