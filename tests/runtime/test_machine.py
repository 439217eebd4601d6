import math

import pytest

from matrixgames._runtime import machine

MB = 2**20


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Lays out /proc/self and the groups' folders, as the kernel documents them."""

    def make(membership, mount_root, system, files):
        (tmp_path / "cgroup").write_text(f"9:name=systemd:/\n{membership}\n")
        (tmp_path / "mountinfo").write_text(
            "27 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
            f"36 27 0:32 {mount_root} {tmp_path}/groups rw shared:9 - {system}\n"
        )
        for name, content in files.items():
            (tmp_path / "groups" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "groups" / name).write_text(f"{content}\n")

    monkeypatch.setattr(machine, "_PROCESS", tmp_path)
    monkeypatch.setattr(machine, "_cpu_quota", machine._cpu_quota.__wrapped__)
    return make


def test_a_nested_group_of_version_2(container):
    files = {
        "job/step/memory.max": "max",
        "job/step/cpu.max": "max 100000",
        "job/cpu.max": "50000 100000",
        "job/memory.max": 100 * MB,
        "job/memory.current": 70 * MB,
        "job/memory.stat": f"anon 1\nactive_file {10 * MB}\ninactive_file {20 * MB}",
    }
    container("0::/job/step", "/", "cgroup2 cgroup2 rw", files)
    assert (machine.available_memory(), machine.available_cores()) == (60 * MB, 1)


@pytest.mark.parametrize(("mount_root", "folder"), [("/", "docker/abc/"), ("/docker/abc", "")])
def test_version_1(container, mount_root, folder):
    files = {
        "memory.limit_in_bytes": 100 * MB,
        "memory.usage_in_bytes": 50 * MB,
        "memory.stat": f"total_active_file 0\ntotal_inactive_file {20 * MB}",
        "cpu.cfs_quota_us": 250_000,
        "cpu.cfs_period_us": 100_000,
    }
    unlimited = {"cpu.cfs_quota_us": -1, "cpu.cfs_period_us": 100_000}
    files = unlimited | {folder + name: content for name, content in files.items()}
    container("4:cpu,memory:/docker/abc", mount_root, "cgroup cgroup rw,cpu,memory", files)
    assert (machine.available_memory(), machine._cpu_quota()) == (70 * MB, 2.5)


def test_no_groups_at_all(container):
    assert machine._cpu_quota() == math.inf and list(machine._memory_allowances(0)) == []
