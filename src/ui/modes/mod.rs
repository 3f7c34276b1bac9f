//! The four modes. Each is a type that owns the state of its panels, and says where they go.

pub mod all;
pub mod design;
pub mod lab;
pub mod play;
pub mod set_up;
pub mod shared;
