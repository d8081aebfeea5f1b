import os
import subprocess
import sys
import threading
from itertools import count, islice

from signpair.threads import AHEAD, map_in_forks, map_in_order


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    results = map_in_order(str, numbers, threads=2)
    assert list(islice(results, 500)) == list(map(str, range(500)))
    assert next(numbers) <= 500 + 2 * AHEAD + 1


def test_tasks_run_side_by_side():
    meeting = threading.Barrier(3, timeout=20)
    assert sorted(map_in_order(lambda _: meeting.wait(), range(3), threads=3)) == [0, 1, 2]


def test_forked_workers_keep_the_order_and_need_nothing_pickled_but_results():
    items = [lambda number=number: number for number in range(40)]
    results = list(map_in_forks(lambda item: (item(), os.getpid()), items, 2))
    assert [number for number, _ in results] == list(range(40))
    assert os.getpid() not in {pid for _, pid in results}


def test_forked_workers_end_when_their_parent_is_killed():
    code = (
        "import os, time; from signpair.threads import map_in_forks\n"
        "next(results := map_in_forks(time.sleep, [0, 600, 600], 2)); os.kill(os.getpid(), 9)"
    )
    # The pipe closes only once every worker has ended too.
    killed = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert killed.returncode == -9
