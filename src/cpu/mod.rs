//! The innermost loops, once for each instruction set, chosen at run time.
//!
//! The search is generic over [`Kernel`]. Target features do not follow calls, so every function
//! that is not inlined re-enters through [`Kernel::enter`]. The AVX2 kernel uses no PEXT or PDEP,
//! which are very slow on some processors that it runs on.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;
mod brood;
mod lines;
#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;

pub(crate) use brood::{Brood, CORNERS, Child, weighted_replies};
pub(crate) use lines::{NEIGHBOURS, column, spread_column};
#[cfg(target_arch = "aarch64")]
pub(crate) use neon::Neon;
pub(crate) use scalar::Scalar;
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512};

/// Lanes in one row of the network's first layer.
pub(crate) const ROW_WIDTH: usize = 32;
/// Activations that enter the dense layer: a row's width for each quadrant.
pub(crate) const DENSE_INPUTS: usize = 4 * ROW_WIDTH;
/// Outputs of the dense layer.
pub(crate) const DENSE_OUTPUTS: usize = 16;
/// The largest dense weight, so that two products with a byte fit 16 bits.
pub(crate) const MAX_DENSE_WEIGHT: i8 = 63;

/// Bits dropped from the dense layer's sums before they are weighed.
pub(crate) const HIDDEN_SHIFT: i32 = 4;

pub(crate) type Lanes = [u16; 16];
pub(crate) type Floats = [f32; 8];
pub(crate) type Units = [i32; DENSE_OUTPUTS];
pub(crate) type Row = [i8; ROW_WIDTH];
/// Dense weights as `[input / 4][output][input % 4]`, the order in which vectors consume them.
pub(crate) type DenseWeights = [[[i8; 4]; DENSE_OUTPUTS]; DENSE_INPUTS / 4];

/// Bitboard and network primitives. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
pub(crate) trait Kernel: Copy + Send + Sync {
    /// Runs `work`, out of line, with this kernel's instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The squares on which the mover can play.
    fn moves(self, mover: u64, opponent: u64) -> u64;

    /// The discs that playing on the empty `square` turns over.
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64;

    /// Fills an empty `brood` by playing each of `moves`, of which there are at most sixteen.
    #[inline(always)]
    fn breed(self, mover: u64, opponent: u64, moves: u64, brood: &mut Brood) {
        brood.fill_one_by_one(self, mover, opponent, moves);
    }

    /// The lowest of the `keys` that are at least `floor`, of which there must be one.
    #[inline(always)]
    fn lowest_from(self, keys: &Lanes, floor: u16) -> u16 {
        keys.iter().fold(!0, |lowest: u16, key| lowest.min(key.wrapping_sub(floor))) + floor
    }

    /// How many discs the mover would flip on the only empty square.
    #[inline(always)]
    fn last_flips(self, mover: u64, square: u8) -> i32 {
        scalar::last_flips(mover, square)
    }

    /// For the steps 1, 8, 7 and 9, the squares whose whole line is occupied.
    #[inline(always)]
    fn full_lines(self, occupied: u64) -> [u64; 4] {
        scalar::full_lines(occupied)
    }

    /// Adds `count` rows to `bias`, and clamps each lane to a byte.
    #[inline(always)]
    fn accumulate<'a>(
        self,
        bias: &[i16; ROW_WIDTH],
        count: usize,
        row: impl Fn(usize) -> &'a Row,
    ) -> [u8; ROW_WIDTH] {
        scalar::accumulate(bias, count, row)
    }

    /// The dense layer's weighted sums.
    #[inline(always)]
    fn dense(self, inputs: &[u8; DENSE_INPUTS], weights: &DenseWeights) -> Units {
        scalar::dense(inputs, weights)
    }

    /// The output layer: adds the biases, rectifies all units but the first, and weighs them.
    #[inline(always)]
    fn weigh(self, sums: Units, biases: [&Units; 3], weights: &Units) -> i32 {
        scalar::weigh(sums, biases, weights)
    }

    // The compiler vectorises plain loops for the following only by luck.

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

    /// `sum + a * b`, rounded twice, so that all kernels agree.
    #[inline(always)]
    fn multiply_add(self, sum: Floats, a: Floats, b: Floats) -> Floats {
        std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane])
    }

    /// Starts loading `place` into the cache.
    #[inline(always)]
    fn prefetch<T>(self, _place: &T) {}
}

/// A kernel that this processor is known to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnyKernel {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl AnyKernel {
    /// Every kernel that runs here, slowest first.
    pub(crate) fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let vector =
            Avx2::detect().map(Self::Avx2).into_iter().chain(Avx512::detect().map(Self::Avx512));
        #[cfg(target_arch = "aarch64")]
        let vector = Some(Self::Neon);
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let vector = None;
        [Self::Scalar].into_iter().chain(vector).collect()
    }

    pub(crate) fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Scalar)
    }

    /// The kernel called `name`; `auto` is the fastest.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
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

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
        }
    }
}

/// Evaluates `$body` with `$kernel` bound to the concrete kernel inside an [`AnyKernel`].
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
        }
    };
}
pub(crate) use with_kernel;

/// Compiles a function's body for `$kernel`. The closure must be inlined to get its instructions.
macro_rules! enter {
    ($kernel:expr, $body:expr) => {
        $crate::cpu::Kernel::enter(
            $kernel,
            #[inline(always)]
            move || $body,
        )
    };
}
pub(crate) use enter;
