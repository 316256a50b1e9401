//! The agent in real JVMs, on every installed JDK.
//!
//! [`cases`] holds small programs with the facts that each must give. The other modules put the
//! programs of `tests/programs` through hard circumstances, each in a [`Scene`](support::Scene).

mod cases;
mod company;
mod inexpressible;
mod modes;
mod pressure;
mod refusals;
mod runtimes;
mod sharing;
mod sudden_ends;
mod support;
