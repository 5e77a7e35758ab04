//! Replaces a library while other threads go on looking up. No lookup waits, and none sees half of a library.
//!
//! `cargo run --release --example hot_swap`

use arc_swap::ArcSwap;
use planlib::{
    Builder, Domain, LoadError, PlanLibrary, WorldId,
    domains::tsp::{Tour, Tsp},
};
use std::{
    error::Error,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

type Tours = PlanLibrary<Tour>;

fn load(blob: &[u8], world: WorldId) -> Result<Arc<Tours>, LoadError> {
    Tours::from_bytes(blob, world, &["x", "y"]).map(Arc::new)
}

/// Loads first, so a bad blob leaves the library in service as it is.
fn swap_in(in_service: &ArcSwap<Tours>, blob: &[u8], world: WorldId) -> Result<(), LoadError> {
    let mut old = in_service.swap(load(blob, world)?);
    // Whoever drops a library last pays for freeing it, and that should not be a controller.
    while let Err(still_in_use) = Arc::try_unwrap(old) {
        old = still_in_use;
        thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// Returns the number of lookups, and how many libraries it has seen.
fn control(town: &Tsp, in_service: &ArcSwap<Tours>, stop: &AtomicBool) -> (u32, u32) {
    let (mut lookups, mut libraries, mut regions) = (0u32, 0, 0);
    while !stop.load(Relaxed) {
        // The guard keeps this library alive for one step. A `PlanId` means nothing to the next library, so a
        // controller that uses `lookup_keeping` passes it `None` after a swap.
        let library = in_service.load();
        let new_stop = [lookups % 100, lookups / 100 % 100].map(f64::from);
        let tour = library.lookup(&new_stop).expect("a tour suits any new stop");
        assert!(town.cost(tour, &town.instance(&new_stop)).is_some());
        libraries += u32::from(library.map().region_count() != regions);
        regions = library.map().region_count();
        lookups = lookups.wrapping_add(1);
    }
    (lookups, libraries)
}

fn main() -> Result<(), Box<dyn Error>> {
    let town = Tsp::random(20, 1)?;
    let build = |max_regions| -> Result<Vec<u8>, Box<dyn Error>> {
        let builder = Builder::new(&town, |new_stop| town.solve(new_stop)).solver_calls(30);
        Ok(builder.max_regions(max_regions).build()?.library.to_bytes()?)
    };
    let (coarse, finer, finest) = (build(16)?, build(128)?, build(1024)?);
    let updates = [("finer", &finer[..]), ("half-copied", &finest[..finest.len() / 2]), ("finest", &finest[..])];

    let (in_service, stop) = (ArcSwap::new(load(&coarse, town.world())?), AtomicBool::new(false));
    thread::scope(|scope| {
        let controllers = [(); 2].map(|()| scope.spawn(|| control(&town, &in_service, &stop)));
        for (name, blob) in updates {
            thread::sleep(Duration::from_millis(100));
            match swap_in(&in_service, blob, town.world()) {
                Ok(()) => println!("{name}: in service, with {} regions", in_service.load().map().region_count()),
                Err(error) => println!("{name}: refused, as {error}"),
            }
        }
        thread::sleep(Duration::from_millis(100));
        stop.store(true, Relaxed);
        for controller in controllers {
            let (lookups, libraries) = controller.join().expect("every lookup gives a feasible tour");
            println!("a controller made {lookups} lookups in {libraries} libraries, with no miss");
        }
    });
    Ok(())
}
