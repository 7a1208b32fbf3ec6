//! Vectors that some releases take wrongly if they can see where those come from.

use llconv_ir::{Body, Edit, InstId, Module, Op};

use crate::build::members::opaque_copy;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    DIVISOR: Rewritten "selected-divisor" [V5..=V19] case "selected_divisor",
        "division by a `select` of lanes", "The divisor passes through a `freeze`.";
    MEMBER: Rewritten "one-lane-member" [V16..=V16] case "one_lane_member",
        "`extractvalue` of a vector with one lane", "It passes through a `freeze`.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/vector-faults", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly {
        return Ok(());
    }
    if !cx.lacks(BackEndFeature::DividesByUnselectedLanes) {
        hide_divisors(cx)?;
    }
    if cx.lacks(BackEndFeature::ConfusesOneLaneMembers) { Ok(()) } else { hide_members(cx) }
}

/// That is how a division is masked, by the vectoriser and by us.
fn hide_divisors(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let selects_lanes = |divisor: InstId| {
            body[divisor].op == Op::Select
                && module.types.lane_count(module.type_in(body, body.operands(divisor)[0])).is_some()
        };
        Ops::of(&body[id].op).intersects(Ops::DIVISION) && body.operands(id)[1].as_inst().is_some_and(selects_lanes)
    };
    cx.rewrite_where(Ops::DIVISION, is_wanted, |b, log, id| {
        log.applied(&DIVISOR);
        b.body.operands_mut(id)[1] = opaque_copy(b, b.operand(id, 1));
        Ok(Edit::Keep)
    })
}

fn hide_members(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        body[id].op == Op::ExtractValue && module.types.lane_count(body[id].ty) == Some(1)
    };
    cx.rewrite_where(Ops::MEMBER, is_wanted, |b, log, id| {
        log.applied(&MEMBER);
        b.place(id);
        Ok(Edit::Replace(opaque_copy(b, id.into())))
    })
}
