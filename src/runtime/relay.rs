//! A relay on loopback between two parties. It delays, paces and counts what they send.

use super::{network::Network, reactor::reactor};
use crate::{
    crypto::dpf::Side,
    uc::{Doing, Fault},
};
use std::{
    net::Ipv4Addr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::mpsc,
    task::{JoinHandle, JoinSet},
    time::{Instant, sleep, sleep_until},
};

const CHUNK: usize = 1 << 16;
/// The chunks that one direction of a connection may have under way.
const WINDOW: usize = 1 << 11;
/// Held for this long, two messages that cross do not pass for a question and its answer.
const LEAST_DELAY: Duration = Duration::from_millis(1);

/// One bit of all that a side sends.
#[derive(Clone, Copy, Debug)]
pub struct Flip {
    pub from: Side,
    pub byte: u64,
    pub bit: u8,
}

/// One direction of a link, over all its connections.
struct Lane {
    bytes: u64,
    /// When it will have sent all that it has been given.
    free_at: Instant,
    last_read: Instant,
    /// The trips on the longest chain of messages that ends with its latest one.
    depth: u64,
    /// Likewise, for the latest that has arrived.
    arrived: u64,
}

struct Shaper {
    network: Network,
    flips: Vec<Flip>,
    lanes: [Lane; 2],
}

struct Chunk {
    bytes: Vec<u8>,
    due: Instant,
    depth: u64,
}

impl Shaper {
    fn admit(&mut self, from: Side, mut bytes: Vec<u8>) -> Chunk {
        let now = Instant::now();
        let heard = self.lanes[from.other() as usize].arrived;
        let lane = &mut self.lanes[from as usize];
        for flip in self.flips.iter().filter(|flip| flip.from == from) {
            if let Some(byte) = flip
                .byte
                .checked_sub(lane.bytes)
                .and_then(|place| bytes.get_mut(place as usize))
            {
                *byte ^= 1 << flip.bit;
            }
        }
        // What follows without a pause is the same message, whatever has arrived meanwhile.
        if lane.depth == 0 || now - lane.last_read > LEAST_DELAY / 2 {
            lane.depth = heard + 1;
        }
        lane.last_read = now;
        lane.bytes += bytes.len() as u64;
        lane.free_at = lane.free_at.max(now) + self.network.transmission(bytes.len() as u64);
        Chunk {
            bytes,
            due: lane.free_at + self.network.latency.unwrap_or_default().max(LEAST_DELAY),
            depth: lane.depth,
        }
    }
}

/// Side 1 dials it, and it dials side 0. Dropping it ends its connections.
pub struct Relay {
    port: u16,
    link: Arc<Mutex<Shaper>>,
    task: JoinHandle<()>,
}

fn lock(link: &Mutex<Shaper>) -> MutexGuard<'_, Shaper> {
    link.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Relay {
    /// `target` is side 0's `host:port`.
    pub fn open(target: String, network: Network, flips: Vec<Flip>) -> Result<Self, Fault> {
        let listener = reactor()
            .block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))
            .doing("cannot open a relay")?;
        let port = listener.local_addr().doing("cannot open a relay")?.port();
        let now = Instant::now();
        let lanes = [(); 2].map(|()| Lane {
            bytes: 0,
            free_at: now,
            last_read: now,
            depth: 0,
            arrived: 0,
        });
        let link = Arc::new(Mutex::new(Shaper {
            network,
            flips,
            lanes,
        }));
        let shared = link.clone();
        let task = reactor().spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((dialler, _)) = listener.accept().await {
                connections.spawn(serve(dialler, target.clone(), shared.clone()));
            }
        });
        Ok(Self { port, link, task })
    }

    pub fn address(&self) -> String {
        format!("{}:{}", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn bytes_from(&self, side: Side) -> u64 {
        lock(&self.link).lanes[side as usize].bytes
    }

    /// One-way trips on the critical path, or more: a message counts as the answer to all that has arrived.
    pub fn trips(&self) -> u64 {
        lock(&self.link)
            .lanes
            .iter()
            .map(|lane| lane.arrived)
            .max()
            .unwrap_or(0)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn serve(dialler: TcpStream, target: String, link: Arc<Mutex<Shaper>>) {
    // Side 0 may not be listening yet, and the dialler cannot know that it should try again.
    let dialled = loop {
        match TcpStream::connect(&target).await {
            Ok(stream) => break stream,
            Err(_) => sleep(Duration::from_millis(10)).await,
        }
    };
    let [(from_zero, to_zero), (from_one, to_one)] = [dialled, dialler].map(|stream| {
        let _ = stream.set_nodelay(true);
        stream.into_split()
    });
    tokio::join!(
        carry(Side::Zero, from_zero, to_one, &link),
        carry(Side::One, from_one, to_zero, &link)
    );
}

async fn carry(
    from: Side,
    mut source: OwnedReadHalf,
    mut sink: OwnedWriteHalf,
    link: &Mutex<Shaper>,
) {
    let (under_way, mut arriving) = mpsc::channel(WINDOW);
    let read = async move {
        let mut buffer = vec![0; CHUNK];
        while let Ok(count @ 1..) = source.read(&mut buffer).await {
            let chunk = lock(link).admit(from, buffer[..count].to_vec());
            if under_way.send(chunk).await.is_err() {
                break;
            }
        }
    };
    let write = async move {
        while let Some(Chunk { bytes, due, depth }) = arriving.recv().await {
            sleep_until(due).await;
            {
                let arrived = &mut lock(link).lanes[from as usize].arrived;
                *arrived = depth.max(*arrived);
            }
            if sink.write_all(&bytes).await.is_err() {
                break;
            }
        }
    };
    tokio::join!(read, write);
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{Read, Write};

    #[test]
    fn it_counts_bytes_and_trips_flips_its_bit_and_is_never_early() {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let network = Network {
            latency: Some(Duration::from_millis(10)),
            bits_per_second: Some(8e3),
        };
        let flip = Flip {
            from: Side::One,
            byte: 12,
            bit: 1,
        };
        let relay = Relay::open(
            listener.local_addr().unwrap().to_string(),
            network,
            vec![flip],
        )
        .unwrap();
        let start = std::time::Instant::now();
        let mut one = std::net::TcpStream::connect(relay.address()).unwrap();
        let (mut zero, _) = listener.accept().unwrap();
        let mut received = [0; 10];
        for _ in 0..2 {
            one.write_all(&[0; 10]).unwrap();
            zero.read_exact(&mut received).unwrap();
            zero.write_all(&[0]).unwrap();
            one.read_exact(&mut [0]).unwrap();
        }
        assert_eq!(received, [0, 0, 2, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!(
            (
                relay.bytes_from(Side::One),
                relay.bytes_from(Side::Zero),
                relay.trips()
            ),
            (20, 2, 4)
        );
        assert!(start.elapsed() >= Duration::from_millis(4 * 10 + 22));
    }
}
