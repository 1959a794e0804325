//! How a run is told: lessons, narration and diagrams.
