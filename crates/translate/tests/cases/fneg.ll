; from 9 to 8, 7
define <2 x double> @negate(<2 x double> %x) {
  %exact = fneg <2 x double> %x
  %fast = fneg nnan <2 x double> %exact
  ret <2 x double> %fast
}
