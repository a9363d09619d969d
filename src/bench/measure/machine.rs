//! What the machine is, and how busy.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::bench::run::{CALM, Machine};
use crate::solver::SimdLevel;

pub(super) fn describe(simd: Option<SimdLevel>) -> Machine {
    Machine {
        cpu: cpu_name().unwrap_or_else(|| std::env::consts::ARCH.into()),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        os: std::env::consts::OS.into(),
        simd: simd.or(SimdLevel::available().next()).unwrap_or(SimdLevel::Portable).name().into(),
        compiler: env!("NINEFOLD_COMPILER").into(),
        debug_build: cfg!(debug_assertions),
    }
}

/// A virtual machine often gives several generations one name, so the numbers go with it.
#[cfg(target_arch = "x86_64")]
fn cpu_name() -> Option<String> {
    let cpuid = raw_cpuid::CpuId::new();
    let (brand, info) = (cpuid.get_processor_brand_string()?, cpuid.get_feature_info()?);
    Some(format!("{} (family {}, model {})", brand.as_str(), info.family_id(), info.model_id()))
}

#[cfg(not(target_arch = "x86_64"))]
fn cpu_name() -> Option<String> {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    Some(system.cpus().first()?.brand().to_owned()).filter(|brand| !brand.is_empty())
}

/// Times a fixed piece of arithmetic. It fills the core's execution units, so it slows down when
/// the clock drops or when something else runs on the core's other hardware thread.
pub(super) struct Yardstick {
    cores: usize,
    fastest_ns: u64,
    /// How much longer [`Yardstick::await_calm`] may wait. It grows as the run goes on.
    patience: Duration,
    last_wait: Instant,
}

impl Yardstick {
    pub(crate) fn new(cores: usize) -> Self {
        Self {
            cores,
            fastest_ns: u64::MAX,
            patience: Duration::from_secs(3),
            last_wait: Instant::now(),
        }
    }

    /// The slowest of `threads` threads that time it at once, in nanoseconds.
    pub(crate) fn read(&mut self, threads: usize) -> u64 {
        let slowest = std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, time_arithmetic).ok();
            let others: Vec<_> = (1..threads.min(self.cores)).filter_map(spawn).collect();
            let own = time_arithmetic();
            others.into_iter().filter_map(|other| other.join().ok()).fold(own, u64::max)
        });
        self.fastest_ns = self.fastest_ns.min(slowest);
        slowest
    }

    /// Waits for a reading near the fastest so far, and returns it. All waits together add at most
    /// three seconds and half the time spent measuring.
    pub(crate) fn await_calm(&mut self, threads: usize) -> u64 {
        let started = Instant::now();
        self.patience += (started - self.last_wait) / 2;
        loop {
            let reading = self.read(threads);
            if reading as f64 <= self.fastest_ns as f64 * CALM || started.elapsed() >= self.patience
            {
                self.patience = self.patience.saturating_sub(started.elapsed());
                self.last_wait = Instant::now();
                return reading;
            }
        }
    }
}

/// The median of three timings.
fn time_arithmetic() -> u64 {
    let mut timings = [(); 3].map(|()| {
        let (started, mut words) = (Instant::now(), black_box([1u64, 2, 3, 4, 5, 6, 7, 8]));
        for step in 0..black_box(20_000) {
            for word in &mut words {
                *word = (word.rotate_left(7) ^ step).wrapping_add(*word >> 3);
            }
        }
        black_box(words);
        (started.elapsed().as_nanos() as u64).max(1)
    });
    timings.sort_unstable();
    timings[1]
}
