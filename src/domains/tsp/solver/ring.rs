//! A cycle of stops that can be rewired, and rolled back.

#[derive(Clone)]
pub(super) struct Ring {
    order: Vec<u16>,
    places: Vec<u16>,
    /// The first place and the length of each reversal since the last commit.
    reversals: Vec<(usize, usize)>,
}

impl Ring {
    pub fn new(order: Vec<u16>) -> Self {
        let mut places = vec![0; order.len()];
        for (&stop, place) in order.iter().zip(0..) {
            places[usize::from(stop)] = place;
        }
        Self { order, places, reversals: Vec::new() }
    }

    /// The stops from stop 0 on, in either direction.
    pub fn into_order(mut self) -> Vec<u16> {
        self.order.rotate_left(self.places[0].into());
        self.order
    }

    #[inline]
    pub fn place(&self, stop: u16) -> usize {
        self.places[usize::from(stop)].into()
    }

    /// The stop after this one, or before it.
    #[inline]
    pub fn step(&self, stop: u16, forward: bool) -> u16 {
        self.order[self.wrap(self.place(stop) + if forward { 1 } else { self.order.len() - 1 })]
    }

    /// Whether `stop` is on the way from `first` to `last`, both included.
    #[inline]
    pub fn is_between(&self, first: u16, stop: u16, last: u16, forward: bool) -> bool {
        let (first, last) = if forward { (first, last) } else { (last, first) };
        self.steps(first, stop) <= self.steps(first, last)
    }

    /// Replaces the edges `a-b` and `c-d` with `a-c` and `b-d`. `b` must follow `a` as `d` follows `c`.
    pub fn exchange(&mut self, [a, b]: [u16; 2], [c, d]: [u16; 2]) {
        let [first, last, after] = if self.step(a, true) == b { [b, c, d] } else { [c, b, a] };
        let inside = self.steps(first, last) + 1;
        let outside = self.order.len() - inside;
        // Reversing either side gives the same cycle.
        let reversal = if inside <= outside { (self.place(first), inside) } else { (self.place(after), outside) };
        self.reverse(reversal);
        self.reversals.push(reversal);
    }

    pub fn commit(&mut self) {
        self.reversals.clear();
    }

    pub fn roll_back(&mut self) {
        while let Some(reversal) = self.reversals.pop() {
            self.reverse(reversal);
        }
    }

    fn reverse(&mut self, (first, len): (usize, usize)) {
        for offset in 0..len / 2 {
            let (left, right) = (self.wrap(first + offset), self.wrap(first + len - 1 - offset));
            let (left_stop, right_stop) = (self.order[left], self.order[right]);
            (self.order[left], self.order[right]) = (right_stop, left_stop);
            self.places[usize::from(right_stop)] = left as u16;
            self.places[usize::from(left_stop)] = right as u16;
        }
    }

    #[inline]
    fn steps(&self, from: u16, to: u16) -> usize {
        self.wrap(self.place(to) + self.order.len() - self.place(from))
    }

    /// For places less than two turns along, which spares a division.
    #[inline]
    fn wrap(&self, place: usize) -> usize {
        place.min(place.wrapping_sub(self.order.len()))
    }
}
