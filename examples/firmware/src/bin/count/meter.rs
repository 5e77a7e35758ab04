//! Counts the instructions and the stack that a call takes. Under `-icount shift=10` QEMU's clock moves 1,024 ns for
//! each instruction, so a timer counts them exactly.

use core::{arch::naked_asm, fmt, hint::black_box, mem::MaybeUninit, ptr};

/// The control, value and reload registers of the board's first timer, which counts down.
const TIMER: *mut u32 = 0x4000_0000 as *mut u32;
const NS_PER_TICK: u64 = 40;
const NS_PER_INSTRUCTION: u64 = 1024;

const PAINT: u32 = 0xC0DE_57AC;
const PAINTED_WORDS: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub mean: u32,
    pub worst: u32,
    /// The most bytes of stack.
    pub stack: usize,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {} | {}", self.mean, self.worst, self.stack)
    }
}

pub fn start() {
    // SAFETY: these are the timer's registers, and nothing else uses it.
    unsafe {
        TIMER.add(2).write_volatile(u32::MAX);
        TIMER.write_volatile(1);
    }
    let nops = measure(hundred_nops, ptr::null(), ptr::null(), ptr::null_mut()).0;
    assert_eq!(nops - overhead(), 101, "the clock does not count instructions");
}

/// What a function takes over these inputs, from its first instruction to its return.
pub fn cost<I, T, F: Fn(&I) -> T>(inputs: impl IntoIterator<Item = I>, function: F) -> Cost {
    unsafe extern "C" fn call<I, T, F: Fn(&I) -> T>(function: *const (), input: *const (), output: *mut ()) {
        // SAFETY: the loop below passes these types.
        unsafe { output.cast::<T>().write((*function.cast::<F>())(&*input.cast())) }
    }
    let (mut cost, mut total, mut calls, mut output) = (Cost::default(), 0, 0, MaybeUninit::<T>::uninit());
    let overhead = overhead();
    for input in inputs {
        let (function, input) = ((&raw const function).cast(), (&raw const input).cast());
        let (instructions, stack) = measure(call::<I, T, F>, function, input, output.as_mut_ptr().cast());
        let instructions = instructions - overhead;
        (total, calls) = (total + instructions, calls + 1);
        (cost.worst, cost.stack) = (cost.worst.max(instructions), cost.stack.max(stack));
    }
    Cost { mean: total.div_ceil(calls), ..cost }
}

#[unsafe(naked)]
unsafe extern "C" fn nothing(_: *const (), _: *const (), _: *mut ()) {
    naked_asm!("bx lr")
}

#[unsafe(naked)]
unsafe extern "C" fn hundred_nops(_: *const (), _: *const (), _: *mut ()) {
    naked_asm!(".rept 100", "nop", ".endr", "bx lr")
}

fn overhead() -> u32 {
    measure(nothing, ptr::null(), ptr::null(), ptr::null_mut()).0 - 1
}

#[inline(never)]
fn measure(
    call: unsafe extern "C" fn(*const (), *const (), *mut ()),
    function: *const (),
    input: *const (),
    output: *mut (),
) -> (u32, usize) {
    let (call, top) = (black_box(call), cortex_m::register::msp::read() as *mut u32);
    // SAFETY: no interrupt is on, so the stack below this frame is unused. The timer's value may be read at any time.
    unsafe {
        let mut words = 0;
        while words < PAINTED_WORDS {
            words += 1;
            top.sub(words).write_volatile(PAINT);
        }
        let before = TIMER.add(1).read_volatile();
        call(function, input, output);
        let ticks = before.wrapping_sub(TIMER.add(1).read_volatile());
        while words > 0 && top.sub(words).read_volatile() == PAINT {
            words -= 1;
        }
        (((u64::from(ticks) * NS_PER_TICK + NS_PER_INSTRUCTION / 2) / NS_PER_INSTRUCTION) as u32, 4 * words)
    }
}
