import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_generated_code_is_that_of_the_schema(tmp_path):
    outputs = [f"--{kind}_out={tmp_path}" for kind in ("python", "pyi", "grpc_python")]
    command = [sys.executable, "-m", "grpc_tools.protoc", "-Iprotos", *outputs]
    subprocess.run([*command, "protos/simtrans/v1/translator.proto"], cwd=ROOT, check=True)
    generated = {path.name: path.read_text() for path in tmp_path.glob("simtrans/v1/*")}
    assert len(generated) == 3
    assert generated == {name: (ROOT / "simtrans/v1" / name).read_text() for name in generated}
    # Generated code loads under its own major version of protobuf and the next.
    assert "Protobuf Python Version: 6.31" in generated["translator_pb2.py"]
