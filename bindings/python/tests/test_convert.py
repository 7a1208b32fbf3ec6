import json
import os
import pickle
import subprocess

import llconv
import pytest

LOSSY = "define ptr @step(ptr %p) {\n  %q = getelementptr nuw i8, ptr %p, i64 1\n  ret ptr %q\n}\n"


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("to", ["7", "14", "23"])
def test_a_path_gives_what_the_command_gives(programs, command, tmp_path, to, text):
    path, report = programs / "c_features.O2g@23.bc", tmp_path / "report.json"
    ran = command("llconv", "convert", path, "--to", to, "-o", "-", "--report", report, *["-S"] * text)
    result = llconv.convert(path, to=to, text=text)
    assert (result.output, result.report_json) == (ran.stdout, report.read_text())
    assert result.summary == ran.stderr.decode().rstrip()


def test_bytes_and_strings_are_as_standard_input(command):
    expected = command("llconv", "convert", "-", "--to=14", "-S", "-o", "-", input=LOSSY.encode()).stdout
    assert b"i8* @step" in expected
    for data in LOSSY, LOSSY.encode(), bytearray(LOSSY.encode()), memoryview(LOSSY.encode()):
        assert llconv.convert(data, to=14, text=True).output == expected
    saved_on_windows = "\ufeff" + LOSSY.replace("\n", "\r\n").rstrip()
    assert llconv.convert(saved_on_windows, to=14, text=True).output == expected
    with pytest.raises(TypeError):
        llconv.convert(5)


def test_a_loss_has_its_fields_and_strict_refuses_it_with_its_code():
    [loss] = llconv.convert(LOSSY, to="14").losses
    assert (loss.kind, loss.count, loss.function) == ("dropped", 1, "step") and "nuw" in loss.construct
    with pytest.raises(llconv.Refused) as refused:
        llconv.convert(LOSSY, to="14", strict=True)
    assert (refused.value.code, refused.value.status) == (loss.code, 3)


def test_keywords_are_flags(tmp_path):
    source = "declare void @gate(ptr)\ndefine i8 @f(i8 %x) {\n%m = call i8 @llvm.smax.i8(i8 %x, i8 0)\nret i8 %m\n}"
    declared = tmp_path / "déclaré.ll"
    declared.write_text("%Qubit = type opaque\ndeclare void @gate(%Qubit*)")
    for declare in declared, str(declared), declared.read_bytes():
        flags = {"from_": "22", "expand": ["llvm.smax.*"], "name": "--k", "strip_debug": False, "triple": None}
        output = llconv.convert(source, to="14", text=True, declare=declare, jobs=1, timeout=60.5, **flags).output
        assert output.startswith(b"; ModuleID = '--k'") and b"(%Qubit*)" in output and b"icmp sgt" in output


@pytest.mark.parametrize("flags", [{"to": "3.10"}, {"colour": True}, {"jobs": 0}, {"to": "7", "pointers": "opaque"}])
def test_a_wrong_keyword_is_a_usage_error(flags):
    with pytest.raises(llconv.UsageError):
        llconv.convert(LOSSY, **flags)


def test_an_error_has_the_commands_words_and_survives_pickling(command):
    broken = "\n@é = oops"
    with pytest.raises(llconv.InvalidInput) as raised:
        llconv.convert(broken)
    error = pickle.loads(pickle.dumps(raised.value))
    assert f"{error}\n" == command("llconv", "convert", "-", "-o", "-", input=broken.encode()).stderr.decode()
    assert (type(error), error.code, error.position.line) == (llconv.InvalidInput, "invalid-syntax", 2)
    assert error.message in str(error) and error.position.offset == error.position.column


def test_damage_has_a_bit_and_a_refusal_a_release():
    with pytest.raises(llconv.InvalidInput) as damaged:
        llconv.convert(llconv.convert(LOSSY).output[:100])
    assert damaged.value.position.line is None and 0 < damaged.value.position.bit <= 800
    with pytest.raises(llconv.Refused) as refused:
        llconv.convert("declare void @f(<vscale x 2 x i8>)", to="7")
    assert (refused.value.nearest_release, refused.value.position) == ("9", None)


def test_info_is_what_the_command_prints(programs, command):
    path = programs / "c_features.O2g@14.bc"
    assert llconv.info(path) == json.loads(command("llconv", "info", "--json", path).stdout)
    assert llconv.info(path.read_bytes())["modules"][0]["release"] == "14"
    with pytest.raises(FileNotFoundError):
        llconv.info(programs / "missing.bc")


def test_a_thin_archive_finds_its_members_by_its_path(tmp_path):
    (tmp_path / "step.bc").write_bytes(llconv.convert(LOSSY).output)
    subprocess.run(["ar", "rcST", "thin.a", "step.bc"], cwd=tmp_path, check=True)
    [module] = llconv.info(llconv.convert(tmp_path / "thin.a", to="7").output)["modules"]
    assert module["release"] == "7"


def test_bcinfo_is_installed_too(command, tmp_path):
    script = '!\\23rs_export_var = !{!0}\n!0 = !{!"gain", !"1"}'
    (tmp_path / "script.bc").write_bytes(llconv.convert(script, to="android-11").output)
    assert b"var[0]: gain" in command("bcinfo", tmp_path / "script.bc").stdout
    assert command("bcinfo", tmp_path / "missing.bc").returncode == 3


def test_so_is_the_linker_wrapper(command):
    assert command("ld.llconv", "-o", "a.out", env={**os.environ, "LLCONV_LINKER": "echo"}).stdout == b"-o a.out\n"
