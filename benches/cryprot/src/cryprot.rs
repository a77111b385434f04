//! `cryprot passive|malicious COUNT` prints the seconds that cryprot-ot takes for COUNT random OTs.
//! Both parties run in this process, and talk on loopback.

use cryprot_ot::{
    MaliciousMarker, Security, SemiHonestMarker,
    silent_ot::{SilentOtReceiver, SilentOtSender},
};
use std::{error::Error, time::Instant};

/// The time of the second of two batches. The first has done the 128 base OTs.
async fn seconds<S: Security>(count: usize) -> Result<f64, Box<dyn Error>> {
    let (one, other) = cryprot_net::testing::local_conn().await?;
    let mut sender = SilentOtSender::<S>::new(one);
    let mut receiver = SilentOtReceiver::<S>::new(other);
    let mut seconds = 0.0;
    for _ in 0..2 {
        let start = Instant::now();
        let (offered, (chosen, choices)) =
            tokio::try_join!(sender.random_send(count), receiver.random_receive(count))?;
        seconds = start.elapsed().as_secs_f64();
        let fits = |ot: usize| offered[ot][usize::from(choices[ot].unwrap_u8())] == chosen[ot];
        if !(0..count).all(fits) {
            return Err("an OT is wrong".into());
        }
    }
    Ok(seconds)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let seconds = match &arguments[..] {
        [mode, count] if mode == "passive" => seconds::<SemiHonestMarker>(count.parse()?).await?,
        [mode, count] if mode == "malicious" => seconds::<MaliciousMarker>(count.parse()?).await?,
        _ => return Err("usage: cryprot passive|malicious COUNT".into()),
    };
    println!("{seconds}");
    Ok(())
}
