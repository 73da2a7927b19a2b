"""A real Slurm of two nodes on this machine's loopback, with a key, ports and folders of its own."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PATH = os.environ["PATH"] + ":/usr/sbin"
NEEDS = "needs Slurm, its PMIx plugin and munge; on Debian: apt-get install slurm-wlm munge libpmix-dev"
CONFIGURATION = """\
ClusterName=local
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/%n
TmpFS={home}/%n
SlurmctldPidFile={home}/controller.pid
SlurmdPidFile={home}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
MailProg=/bin/true
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=2 RealMemory=4000
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=2 RealMemory=4000
PartitionName=debug Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""
# The nodes share a machine, its few cores and its shared memory's names.
BETWEEN_NODES = {
    "PMIX_MCA_gds": "hash",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


def installed():
    return all(shutil.which(name, path=PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch"))


def wait_for(what, condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.2)


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


class Slurm:
    def __init__(self, home):
        # Nothing of a real cluster's settings may lead a command there.
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))
        }
        self.env = inherited | BETWEEN_NODES | {"PATH": PATH, "SLURM_CONF": f"{home}/slurm.conf"}

    def __call__(self, *command, cwd=None):
        words = list(map(str, command))
        done = subprocess.run(words, cwd=cwd, env=self.env, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def job(self, number):
        """Its fields, such as JobState."""
        return dict(
            word.split("=", 1) for word in self("scontrol", "show", "job", number).split() if "=" in word
        )

    def finish(self, number):
        """Waits for the job's end, and returns its state."""
        wait_for(f"job {number}", lambda: str(number) not in self("squeue", "-h", "-o", "%i").split(), 400)
        return self.job(number)["JobState"]


@contextmanager
def daemon(slurm, home, *command):
    with Path(home, "daemons.log").open("a") as log:
        process = subprocess.Popen(command, env=slurm.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def running():
    # A socket's path must be short, and munged wants all its folders open to everybody.
    with TemporaryDirectory(prefix="slurm-", dir="/tmp") as home, ExitStack() as stack:
        os.chmod(home, 0o755)
        for name in "state", "n1", "n2":
            Path(home, name).mkdir()
        host, user = socket.gethostname().split(".")[0], getpass.getuser()
        Path(home, "slurm.conf").write_text(
            CONFIGURATION.format(home=home, host=host, user=user, ports=free_ports(3))
        )
        slurm = Slurm(home)

        slurm("mungekey", "--create", f"--keyfile={home}/munge.key")
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        stack.enter_context(
            daemon(slurm, home, "munged", "--foreground", f"--socket={home}/munge.socket", *files)
        )
        try:
            wait_for("munged", Path(home, "munge.socket").exists, 20)
            for command in (
                ("slurmctld", "-D", "-c"),
                ("slurmd", "-D", "-N", "n1"),
                ("slurmd", "-D", "-N", "n2"),
            ):
                stack.enter_context(daemon(slurm, home, *command))
            wait_for("two idle nodes", lambda: slurm("sinfo", "-h", "-o", "%D %t") == "2 idle", 60)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{Path(home, 'daemons.log').read_text()}") from error
        try:
            yield slurm
        finally:
            slurm("scancel", "--partition=debug")
            wait_for("the jobs to end", lambda: slurm("squeue", "-h") == "")
