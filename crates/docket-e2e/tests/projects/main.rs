//! Judging changes to real projects. Needs pytest, Jest, Node.js with npm and pnpm, uv, Go and just.

mod patches;
mod setups;
