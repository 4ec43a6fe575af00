import os
import subprocess
from pathlib import Path

CLIENT = Path(__file__).parents[2] / "clients" / "js"


def test_the_clients_own_tests_pass_in_node(box_server, program):
    command = [program("node"), "test/client.test.js"]
    environment = os.environ | {"SERVER": box_server.http}
    assert subprocess.run(command, cwd=CLIENT, env=environment, timeout=300).returncode == 0
