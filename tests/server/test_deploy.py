import re
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

DEPLOY = Path(__file__).parents[2] / "deploy"
OBJECTS = {
    f"{path.stem}/{each['kind']}": each
    for path in sorted(DEPLOY.glob("kubernetes/*.yaml"))
    for each in yaml.safe_load_all(path.read_text())
}


@pytest.mark.parametrize("name", OBJECTS)
def test_a_manifest_follows_the_kubernetes_schema(name):
    assert kubernetes_validate.validate(OBJECTS[name], "1.33", strict=True)


def test_the_proxy_knows_every_replica_that_can_exist(program):
    configuration = DEPLOY / "haproxy.cfg"
    most = OBJECTS["autoscaler/HorizontalPodAutoscaler"]["spec"]["maxReplicas"]
    assert (
        re.findall(r'"simtrans-(\d)\.', configuration.read_text()) == [*map(str, range(most))] * 2
    )
    command = [program("haproxy"), "-c", "-f", configuration]
    assert subprocess.run(command, env={"REPLICA_DOMAIN": "cluster.invalid"}).returncode == 0
