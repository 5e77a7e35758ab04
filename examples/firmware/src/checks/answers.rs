use planlib::{Miss, PlanId};

/// One number for an answer or a miss, the same on the host and on the board.
pub fn code(answer: Result<PlanId, Miss>) -> u64 {
    let of_miss = |miss: Miss| miss.name().bytes().map(u64::from).sum::<u64>() << 8 | miss.axis().unwrap_or(255) as u64;
    answer.map_or_else(of_miss, PlanId::to_bits)
}
