//! Frames over TCP: a four-byte length, then that many bytes of postcard.

use std::io::{self, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A client sends only its hash and commands.
pub const MAX_FRAME_TO_SERVER: u32 = 16 << 10;
/// The largest frame is the bundle of a refused handshake.
pub const MAX_FRAME_TO_CLIENT: u32 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub enum ToServer {
    /// The handshake: the client's data hash.
    Hello([u8; 32]),
    Command(String),
}

#[derive(Serialize, Deserialize)]
pub enum ToClient {
    /// The hashes differ. The server's bundle lets the client say why.
    Refused(Vec<u8>),
    Snapshot(Vec<u8>),
    ScopeUpdate(Vec<u8>),
    Reply(String),
}

pub fn frame(message: &impl Serialize) -> Vec<u8> {
    let body = postcard::to_allocvec(message).expect("a `Vec` grows");
    [&(body.len() as u32).to_le_bytes()[..], &body].concat()
}

pub fn read<T: DeserializeOwned>(stream: &mut impl Read, max_len: u32) -> io::Result<T> {
    let mut len = [0; 4];
    stream.read_exact(&mut len)?;
    let len = u32::from_le_bytes(len);
    if len > max_len {
        return Err(io::Error::other(format!("a frame of {len} bytes is too long")));
    }
    let mut body = vec![0; len as usize];
    stream.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}
