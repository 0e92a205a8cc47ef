//! The few numerical methods that more than one module needs.

/// The standard normal distribution function, by its power series.
pub(crate) fn normal_cdf(x: f64) -> f64 {
    let x = x.clamp(-8.0, 8.0);
    let mut term = x;
    let mut sum = x;
    let mut divisor = 1.0;
    while term.abs() > 1e-12 {
        divisor += 2.0;
        term *= x * x / divisor;
        sum += term;
    }
    0.5 + sum * (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

/// The inverse of [`normal_cdf`], found by bisection.
pub(crate) fn normal_quantile(share: f64) -> f64 {
    let (mut low, mut high) = (-8.0, 8.0);
    while high - low > 1e-6 {
        let middle = f64::midpoint(low, high);
        if normal_cdf(middle) < share { low = middle } else { high = middle }
    }
    low
}

/// A generator for item `index` of the job with `seed`, whatever thread or shard runs it.
pub fn rng_for(seed: u64, index: u64) -> fastrand::Rng {
    let base = fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(base ^ index).u64(..))
}

/// A bell-shaped random number with mean 0 and standard deviation 1. It lies between -3 and 3.
/// Changing the formula would change the playing levels and every seeded game.
pub fn noise(rng: &mut fastrand::Rng) -> f64 {
    2.0 * (rng.f64() + rng.f64() + rng.f64() - 1.5)
}

/// Draws one of the `options` at random. Each comes with the logarithm of its weight.
pub fn weighted_choice<T>(
    options: impl Iterator<Item = (f64, T)>,
    rng: &mut fastrand::Rng,
) -> Option<T> {
    // The Gumbel-max trick: with this noise, an option's chance of having the smallest value is
    // proportional to its weight.
    let noisy = options.map(|(log_weight, it)| ((-rng.f64().ln()).ln() - log_weight, it));
    noisy.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_normal_distribution_has_its_known_quantiles() {
        for (x, share) in [(0.0, 0.5), (1.959_964, 0.975), (-1.0, 0.158_655), (9.0, 1.0)] {
            assert!((super::normal_cdf(x) - share).abs() < 1e-6, "at {x}");
            assert!(x > 8.0 || (super::normal_quantile(share) - x).abs() < 1e-4, "at {x}");
        }
    }
}
