//! Builds on a real Slurm with two nodes. `.ci/slurm` starts it, and runs these tests one at a time.

use planlib::{Axis, Builder, Built, Cancellation, SamplingEnd};
use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use crate::{
    scripts::{lines, run, script, state, wait_until},
    support::toy::Toy,
};

const CALLS: usize = 12;

/// An anytime planner: output that breaks off holds a plan, but a poor one. The first job on `$STALL` stalls there.
const PLANNER: &str = r#"
    read cm; echo 999; echo "$SLURMD_NODENAME" >> "$LOGS/nodes"
    if [ "$SLURMD_NODENAME" = "$STALL" ] && mkdir "$LOGS/once" 2> /dev/null; then
        echo "$SLURM_JOB_ID $$" > "$LOGS/stalled"; exec sleep 600
    fi
    sleep 0.1; echo $((cm + 1))"#;

/// The test cluster's folder. Without it, Slurm's commands could reach a real cluster.
fn cluster() -> PathBuf {
    let folder = PathBuf::from(env::var_os("PLANLIB_SLURM").expect("run these tests with .ci/slurm"));
    assert_eq!(env::var_os("SLURM_CONF"), Some(folder.join("slurm.conf").into()));
    folder
}

fn output_of(program: &str, args: &[&str]) -> String {
    let output = Command::new(program).args(args).output().unwrap();
    assert!(output.status.success(), "{program} {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn boxes() -> Toy<u32> {
    Toy::new([Axis::int("cm", 1..=200)], [], |&size: &u32, cm| (cm[0] <= size.into()).then_some(size.into()))
}

/// Builds on the cluster. If a node is named, `mishap` gets the job and process ids of the job that stalls on it.
/// Returns the node of each job too.
fn build_on_slurm(stall: Option<&str>, mishap: impl FnOnce(&str, &str, &Cancellation)) -> (Built<u32>, Vec<String>) {
    let (toy, logs, cancellation) = (boxes(), tempfile::tempdir_in(cluster()).unwrap(), Cancellation::new());
    wait_until("both nodes are idle", || output_of("sinfo", &["-hN", "-o", "%t"]) == "idle\nidle");
    let solver = script(PLANNER).env("LOGS", logs.path()).env("STALL", stall.unwrap_or("none"));
    let solver = solver.launcher(["srun", "-Q", "--exact", "-N1", "-n1"]).scratch_dir(logs.path());
    // Shorter than the 30 s that `srun` takes to notice a dead node.
    let solver = solver.time_limit(Duration::from_secs(15));
    let built = thread::scope(|scope| {
        let building = scope.spawn(|| {
            let builder = Builder::with_solver(&toy, solver).solver_calls(CALLS).threads(2);
            builder.cancellation(cancellation.clone()).build().unwrap()
        });
        if stall.is_some() {
            let stalled = logs.path().join("stalled");
            wait_until("a job stalls", || !lines(&stalled).is_empty());
            let ids = lines(&stalled).remove(0);
            let (job, pid) = ids.split_once(' ').unwrap();
            mishap(job, pid, &cancellation);
            wait_until("its process has ended", || state(pid).is_none());
        }
        building.join().unwrap()
    });
    (built, lines(&logs.path().join("nodes")))
}

#[track_caller]
fn assert_same_as_local(built: &Built<u32>) {
    let local = Builder::new(&boxes(), |cm| Some(cm[0] as u32 + 1)).solver_calls(CALLS).threads(1).build().unwrap();
    assert_eq!(built.report.samples, local.report.samples);
    assert!(built.library.to_bytes().unwrap() == local.library.to_bytes().unwrap());
}

#[test]
#[ignore = "needs Slurm"]
fn two_nodes_give_the_same_bytes_as_a_local_build() {
    let (built, nodes) = build_on_slurm(None, |_, _, _| ());
    assert_same_as_local(&built);
    assert_eq!(nodes.len(), CALLS);
    assert_eq!(nodes.iter().map(String::as_str).collect::<BTreeSet<_>>(), ["n1", "n2"].into());
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_that_is_cancelled_or_killed_midway_is_launched_again() {
    let cancelled = build_on_slurm(Some("n1"), |job, _, _| _ = output_of("scancel", &[job]));
    let killed = build_on_slurm(Some("n1"), |_, pid, _| _ = output_of("kill", &["-s", "KILL", pid]));
    for (built, nodes) in [cancelled, killed] {
        assert_same_as_local(&built);
        assert_eq!(nodes.len(), CALLS + 1);
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_that_is_lost_with_its_node_is_launched_again_on_the_other() {
    let pid_in = |file: &Path| fs::read_to_string(file).unwrap().trim().to_owned();
    let (built, nodes) = build_on_slurm(Some("n2"), |_, program, _| {
        let parent = |pid: &str| output_of("ps", &["-o", "ppid=", "-p", pid]);
        let (daemon, shell) = (pid_in(&cluster().join("n2.pid")), parent(program));
        let step_daemon = parent(&shell);
        assert_eq!(output_of("ps", &["-o", "comm=", "-p", &step_daemon]), "slurmstepd");
        // From the top down, so that nothing lives to report the death of what is below it.
        output_of("kill", &["-s", "KILL", &daemon, &step_daemon, &shell, program]);
    });
    output_of("slurmd", &["-N", "n2"]);
    assert_same_as_local(&built);
    assert_eq!((nodes.len(), nodes.iter().filter(|node| *node == "n2").count()), (CALLS + 1, 1));
}

#[test]
#[ignore = "needs Slurm"]
fn a_cancelled_build_leaves_no_job_behind() {
    let (built, _) = build_on_slurm(Some("n2"), |_, _, cancellation| {
        wait_until("the other node is free again", || output_of("squeue", &["-h", "-o", "%N"]) == "n2");
        cancellation.cancel();
    });
    assert_eq!(built.report.sampling_end, SamplingEnd::Cancelled);
    wait_until("the queue is empty", || output_of("squeue", &["-h"]).is_empty());
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_and_its_children_get_sigterm_at_the_time_limit() {
    let scratch = tempfile::tempdir_in(cluster()).unwrap();
    // The shell acts on the signal only once its child has ended.
    let solver =
        script("trap 'echo 20; exit' TERM; echo 80; sleep 600").launcher(["srun", "-Q", "--exact", "-N1", "-n1"]);
    let solver = solver.scratch_dir(scratch.path()).time_limit(Duration::from_secs(2)).grace(Duration::from_secs(10));
    assert_eq!(run(&solver), Ok(Some(20)));
}

#[test]
#[ignore = "needs Slurm"]
fn variables_and_a_lone_colon_reach_a_job_that_is_exported_nothing() {
    let scratch = tempfile::tempdir_in(cluster()).unwrap();
    let solver = script(r#"[ "$1" = : ] && echo "$SIZE""#).args([":", "more"]).env("SIZE", "40");
    let solver = solver.launcher(["srun", "-Q", "--exact", "-N1", "-n1", "--export=NONE"]);
    assert_eq!(run(&solver.scratch_dir(scratch.path())), Ok(Some(40)));
}
