//! SIMD levels, and finding out which of them the CPU has.

use std::fmt;

use fearless_simd::{Level, Simd};

use super::OptionsError;

/// An instruction set for the SIMD engine. Every level gives the same answers and node counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// 32 lanes. It needs the AVX-512 of Ice Lake, Zen 4 or later.
    Avx512,
    /// 16 lanes.
    Avx2,
    /// 8 lanes.
    Sse42,
    /// 8 lanes, on 64-bit ARM.
    Neon,
    /// 8 lanes in plain Rust, on any CPU.
    Portable,
}

impl SimdLevel {
    /// Every level, be it this CPU's or not, from the fastest.
    pub const ALL: [Self; 5] = [Self::Avx512, Self::Avx2, Self::Sse42, Self::Neon, Self::Portable];

    /// The levels that this CPU has, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|level| level.detect().is_some())
    }

    /// The name that `--simd` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Sse42 => "sse4.2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    fn detect(self) -> Option<Available> {
        let token = match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512()?.level(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2()?.level(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => Level::new().as_sse4_2()?.level(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon()?.level(),
            Self::Portable => Level::fallback(),
            _ => return None,
        };
        Some(Available { level: self, token })
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A level, with the proof that the CPU has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Available {
    level: SimdLevel,
    token: Level,
}

impl Available {
    pub fn new(forced: Option<SimdLevel>) -> Result<Self, OptionsError> {
        match forced {
            Some(level) => level.detect().ok_or(OptionsError::UnsupportedSimd(level)),
            None => Ok(Self::best()),
        }
    }

    pub fn best() -> Self {
        let portable = Self { level: SimdLevel::Portable, token: Level::fallback() };
        SimdLevel::ALL.into_iter().find_map(SimdLevel::detect).unwrap_or(portable)
    }

    pub fn level(self) -> SimdLevel {
        self.level
    }

    pub fn token(self) -> Level {
        self.token
    }
}
