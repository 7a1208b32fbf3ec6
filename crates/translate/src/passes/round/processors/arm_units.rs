//! Arm's floating-point units. Features used to take registers and precision from a whole unit, and now add them.

use super::enabled::{Enabled, Flag};
use crate::Route;
use crate::facts::processors::{ARM_LIMITS, ARM_REGISTERS, ARM_SMALL_UNITS, ARM_UNITS};

/// The flags that still must follow those that gave `given`, for the unit to be the `wanted` one.
/// `own` is what the processor alone has.
pub(super) fn corrections<'n>(
    route: Route,
    wanted: &Enabled<'n>,
    given: &Enabled<'n>,
    own: &Enabled<'n>,
) -> Vec<Flag<'n>> {
    let has_unit =
        |enabled: &Enabled<'_>, kinds: &[&str]| kinds.iter().any(|kind| *kind != ARM_REGISTERS && enabled.is_on(kind));
    let has_any_unit = |enabled: &Enabled<'_>| ARM_UNITS.iter().any(|(_, kinds)| has_unit(enabled, kinds));
    let (mut flags, goes_down) = (Vec::new(), route.loses(ARM_SMALL_UNITS));
    let mut push = |name, is_on| flags.push(Flag { name, is_on });
    for &(whole, kinds) in ARM_UNITS {
        let is_given = given.is_on(whole) || (has_unit(own, kinds) && !given.rules_out(whole, route.target));
        if goes_down && has_unit(wanted, kinds) && !is_given {
            push(whole, true);
        } else if goes_down && !given.is_off(whole) && wanted.rules_out(kinds[0], route.source) {
            push(whole, false);
        } else if route.gains(ARM_SMALL_UNITS) && wanted.is_off(whole) {
            kinds.last().into_iter().filter(|kind| given.is_on(kind)).for_each(|kind| push(kind, false));
        }
    }
    for &(limit, extension) in ARM_LIMITS {
        let is_limited = |enabled: &Enabled<'_>| has_any_unit(enabled) && !enabled.is_on(extension);
        if goes_down {
            let wants_limit = is_limited(wanted) || wanted.is_off(extension);
            if wants_limit != is_limited(own) && (wants_limit || wanted.is_on(extension)) {
                push(limit, wants_limit);
            }
        } else if !route.lacks(ARM_SMALL_UNITS) {
            // In the older releases a processor's limit outlasts the flag for a whole unit.
            let is_bound = if route.gains(ARM_SMALL_UNITS) {
                is_limited(own) && !wanted.is_off(limit)
            } else {
                is_limited(wanted)
            };
            if wanted.is_on(limit) || (is_bound && given.is_on(extension)) {
                push(extension, false);
            }
        }
    }
    flags
}
