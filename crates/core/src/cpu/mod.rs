//! The innermost loops, once for each instruction set, chosen at run time.
//!
//! The search is generic over [`Kernel`]. A function is compiled with a kernel's instructions only
//! if it is inlined, so every other one wraps its body in [`Kernel::enter`]. The AVX2 kernel uses
//! no PEXT or PDEP, which are very slow on some processors that it runs on.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;
mod children;
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
mod gathers;
mod lines;
#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod siblings;
mod sight;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(test)]
mod tests;

pub use children::{CORNERS, weighted_replies};
pub(crate) use children::{Child, Children};
pub(crate) use lines::{FLIPPABLE, STEPS, column};
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use scalar::Scalar;
pub(crate) use sight::Sight;
#[cfg(target_feature = "simd128")]
pub use simd128::Simd128;
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512};

/// The kernels work on this many lanes of the network's rows at a time.
pub const BLOCK: usize = 32;
/// Units in the network's hidden layer.
pub const HIDDEN: usize = 16;
const _: () = assert!(HIDDEN.is_multiple_of(16), "the units fill whole vectors");
/// Bits dropped from the hidden layer's sums before they are weighed.
pub const HIDDEN_SHIFT: i32 = 7;
/// Bits dropped from the summed squares of two views, so that four such sums fit in a lane.
const PAIR_SHIFT: i32 = 2;
/// Bits dropped in all from the summed squares of the views.
pub const SQUARES_SHIFT: i32 = 6;
/// The bits that are left to drop after [`PAIR_SHIFT`].
const LAST_SHIFT: i32 = SQUARES_SHIFT - PAIR_SHIFT;
/// This is added before the last shift, so that it rounds to the nearest.
const ROUNDING: i16 = 1 << (LAST_SHIFT - 1);

pub(crate) type Lanes = [u16; 16];
pub(crate) type Floats = [f32; 8];
pub type Bytes = [i8; BLOCK];
pub type Words = [i16; BLOCK];
pub type Units = [i32; HIDDEN];
/// Dense weights as `[input / 2][unit][input % 2]`, the order in which vectors consume them.
pub(crate) type DenseWeights = [[[i16; 2]; HIDDEN]; BLOCK / 2];

/// Bitboard and network primitives. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
pub trait Kernel: Copy + Send + Sync {
    /// Runs `work`, out of line, with this kernel's instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The squares on which the mover can play.
    fn moves(self, mover: u64, opponent: u64) -> u64;

    /// The discs that playing on the empty `square` turns over.
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64;

    /// Fills the empty `children` by playing each of `moves`, of which there are at most sixteen.
    #[inline(always)]
    fn expand(self, mover: u64, opponent: u64, moves: u64, children: &mut Children) {
        children.fill_one_by_one(self, mover, opponent, moves);
    }

    /// The lowest of the `keys` that are at least `floor`, of which there must be one.
    #[inline(always)]
    fn lowest_from(self, keys: &Lanes, floor: u16) -> u16 {
        keys.iter().fold(!0, |lowest: u16, key| lowest.min(key.wrapping_sub(floor))) + floor
    }

    /// Where the rays lie in the [`Sight`] of `square`. None if this kernel uses the whole board as
    /// a sight.
    #[inline(always)]
    fn layout(self, _square: u8) -> Option<sight::Layout> {
        None
    }

    /// The bits of `discs` that lie on the rays of the empty `square`, in the order of its sight.
    #[inline(always)]
    fn gather(self, discs: u64, _square: u8) -> u64 {
        discs
    }

    /// Converts a move on `from` and its `flips` from the sight of that square to the sight of
    /// `to`.
    #[inline(always)]
    fn regather(self, flips: u64, from: u8, _to: u8) -> u64 {
        flips | 1 << from
    }

    /// For the steps 1, 8, 7 and 9, the squares whose whole line is occupied.
    #[inline(always)]
    fn full_lines(self, occupied: u64) -> [u64; 4] {
        scalar::full_lines(occupied)
    }

    /// Sums the positive lanes of the eight views, and also their squares. The squares are rounded
    /// two views at a time, so mirror images agree only if their views make the same pairs.
    #[inline(always)]
    fn pool(self, views: [Bytes; 8]) -> [Words; 2] {
        scalar::pool(views)
    }

    /// Adds one block's weighted inputs to the hidden layer's sums.
    #[inline(always)]
    fn dense(self, sums: Units, inputs: &Words, weights: &DenseWeights) -> Units {
        scalar::dense(sums, inputs, weights)
    }

    /// The two outputs: adds the biases, rectifies all units but the first, and weighs them.
    #[inline(always)]
    fn weigh(self, sums: Units, biases: [&Units; 2], weights: &[Units; 2]) -> [i32; 2] {
        [scalar::weigh(sums, biases, &weights[0]), scalar::weigh(sums, biases, &weights[1])]
    }

    // The compiler does not reliably vectorise the following loops, so vector kernels replace them.

    /// Saturating sums, lane by lane.
    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        std::array::from_fn(|lane| a[lane].saturating_add(b[lane]))
    }

    /// Saturating sums, lane by lane.
    #[inline(always)]
    fn add_words(self, a: Words, b: Words) -> Words {
        std::array::from_fn(|lane| a[lane].saturating_add(b[lane]))
    }

    /// Each lane times its share in 32768ths, rounded.
    #[inline(always)]
    fn scale_words(self, words: Words, shares: Words) -> Words {
        let product = |lane: usize| i32::from(words[lane]) * i32::from(shares[lane]);
        std::array::from_fn(|lane| ((product(lane) + (1 << 14)) >> 15) as i16)
    }

    /// Each lane without its lowest `BITS`.
    #[inline(always)]
    fn shift_words<const BITS: i32>(self, words: Words) -> Words {
        words.map(|word| word >> BITS)
    }

    /// Wrapping sums, lane by lane.
    #[inline(always)]
    fn add(self, a: Lanes, b: Lanes) -> Lanes {
        std::array::from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    /// Wrapping differences, lane by lane.
    #[inline(always)]
    fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
        std::array::from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    /// Reads each lane as a signed number, and gives twice its size, plus 1 if it is negative.
    #[inline(always)]
    fn fold_sign(self, lanes: Lanes) -> Lanes {
        lanes.map(|lane| lane.cast_signed().unsigned_abs() << 1 | lane >> 15)
    }

    /// `sum + a * b` in each lane. It is never fused into one instruction, so that all kernels
    /// round alike.
    #[inline(always)]
    fn multiply_add(self, sum: Floats, a: Floats, b: Floats) -> Floats {
        std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane])
    }

    /// Starts loading `place` into the cache.
    #[inline(always)]
    fn prefetch<T>(self, _place: &T) {}
}

/// The low and the high word of a product.
#[inline(always)]
pub(crate) fn wide_product(a: u64, b: u64) -> (u64, u64) {
    if cfg!(target_family = "wasm") {
        // WebAssembly has no such instruction, and the compiler would make a slow call.
        let halves = |word: u64| (word & 0xffff_ffff, word >> 32);
        let (a_low, a_high) = halves(a);
        let (b_low, b_high) = halves(b);
        let (middle, carry) = halves(a_high * b_low + ((a_low * b_low) >> 32));
        (a.wrapping_mul(b), a_high * b_high + carry + ((a_low * b_high + middle) >> 32))
    } else {
        let product = u128::from(a) * u128::from(b);
        (product as u64, (product >> 64) as u64)
    }
}

/// A kernel that this processor is known to run.
#[derive(Clone, Copy, Debug)]
pub enum AnyKernel {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl AnyKernel {
    /// Every kernel that runs here, slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let vector =
            Avx2::detect().map(Self::Avx2).into_iter().chain(Avx512::detect().map(Self::Avx512));
        #[cfg(target_arch = "aarch64")]
        let vector = Some(Self::Neon);
        #[cfg(target_feature = "simd128")]
        let vector = Some(Self::Simd128);
        #[cfg(not(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "simd128"
        )))]
        let vector = None;
        [Self::Scalar].into_iter().chain(vector).collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Scalar)
    }

    /// The kernel called `name`; `auto` is the fastest.
    pub fn named(name: &str) -> Result<Self, String> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::fastest());
        }
        let available = Self::available();
        let found = available.iter().find(|kernel| name.eq_ignore_ascii_case(kernel.name()));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
            format!("this processor runs these kernels: auto, {}", names.join(", "))
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => "simd128",
        }
    }
}

/// Evaluates `$body` with `$kernel` bound to the concrete kernel inside an [`AnyKernel`].
#[doc(hidden)]
#[macro_export]
macro_rules! with_kernel {
    ($any:expr, |$kernel:ident| $body:expr) => {
        match $any {
            $crate::cpu::AnyKernel::Scalar => {
                let $kernel = $crate::cpu::Scalar;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::AnyKernel::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::AnyKernel::Avx512($kernel) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::AnyKernel::Neon => {
                let $kernel = $crate::cpu::Neon;
                $body
            }
            #[cfg(target_feature = "simd128")]
            $crate::cpu::AnyKernel::Simd128 => {
                let $kernel = $crate::cpu::Simd128;
                $body
            }
        }
    };
}
pub use with_kernel;

/// Compiles a function's body for `$kernel`. The closure must be inlined to get its instructions.
#[doc(hidden)]
#[macro_export]
macro_rules! enter {
    ($kernel:expr, $body:expr) => {
        $crate::cpu::Kernel::enter(
            $kernel,
            #[inline(always)]
            move || $body,
        )
    };
}
pub use enter;
