import pytest

from wyoming_voice_presence.training.manifest import ManifestError, read_corpus

CLEAN = "path,speaker,label,split,age\na/1.wav,ann,female,train,31\na/2.wav,ben,child,dev,7.5\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "a").mkdir()
    for name in ("1.wav", "2.wav"):
        (tmp_path / "a" / name).touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "speech.csv").write_bytes(text.encode(encoding))
        return read_corpus([tmp_path / "speech.csv"]).speech

    return read


def test_a_clean_manifest(read, tmp_path):
    assert [(c.path, c.speaker, c.label, c.split, c.age) for c in read(CLEAN)] == [
        (tmp_path / "a/1.wav", "ann", "female", "train", 31),
        (tmp_path / "a/2.wav", "ben", "child", "dev", 7.5),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("7.5", "7,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "Our recordings,,\n\n" + CLEAN + ",,,,\n\n# the end\n",
        CLEAN.replace("path,speaker,label", "Path,Speaker,LABEL").replace("female", "Woman"),
        CLEAN.replace("a/", "a\\"),
    ],
)
def test_a_manifest_as_people_save_it(read, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("female", "dog", "line 2: label 'dog' is not one of male, female, child, teen"),
        ("dev", "val", "line 3: split 'val'"),
        ("2.wav", "3.wav", "line 3: no file 'a/3.wav'"),
        ("31", "old", "line 2: age 'old' is not a number"),
        ("path", "file", "no header with a 'path' column"),
        ("ben", "ann", "speaker 'ann' is in both train and dev"),
        ("ben", "ANN", "speaker 'ann' is in both train and dev"),
        ("a/2.wav", "a/../a/1.wav", "1.wav is listed under both 'ann' and 'ben'"),
        ("a/2.wav", "#3.wav", "line 3: no file '#3.wav'"),
        ("ann", "x" * 200_000, "field larger than field limit"),
    ],
    ids=lambda value: value[:12],
)
def test_each_fault_is_named(read, old, new, message):
    with pytest.raises(ManifestError, match=message):
        read(CLEAN.replace(old, new))


def test_a_recording_may_start_with_a_hash_sign(read, tmp_path):
    (tmp_path / "#3").touch()
    assert [clip.speaker for clip in read(CLEAN + "#3,cy,male\n")] == ["ann", "ben", "cy"]
    numbered = "take,path,label\n#1,a/1.wav,male\n# made in May, at home\n#2,a/2.wav,child\n"
    assert [clip.label for clip in read(numbered)] == ["male", "child"]


def test_a_speaker_is_one_speaker_however_the_name_is_typed(read):
    typed = "path,speaker,label\na/1.wav,Zoë B,child\na/2.wav,zoe\u0308  b,child\n"
    assert [clip.speaker for clip in read(typed)] == ["Zoë B", "Zoë B"]


@pytest.mark.parametrize("unknown", ["", "n/a", "NaN"])
def test_an_age_may_be_unknown(read, unknown):
    assert read(CLEAN.replace("31", unknown))[0].age is None


def test_another_encoding_is_refused_with_the_fix(read):
    with pytest.raises(ManifestError, match="save it as 'CSV UTF-8'"):
        read(CLEAN, "utf-16")


def test_a_folder_per_class(tmp_path):
    for name in (
        "Men/a.wav",
        "child/zoe/1.m4a",
        "child/zoe/2.m4a",
        "child/.DS_Store",
        "child/a.txt",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [(c.label, c.speaker, c.split) for c in read_corpus([tmp_path]).speech] == [
        ("male", "Men/a.wav", "test"),
        ("child", "child/zoe", "test"),
        ("child", "child/zoe", "test"),
    ]


@pytest.mark.parametrize("speakers", [2, 3, 20])
def test_fitting_holds_out_some_speakers_of_every_class(tmp_path, speakers):
    for label in ("male", "female", "child"):
        (tmp_path / label).mkdir()
        for number in range(speakers):
            (tmp_path / label / f"{number}.wav").touch()
    held_out = read_corpus([tmp_path], for_fitting=True).split("dev").speech
    share = max(1, speakers // 5)
    assert sorted(clip.label for clip in held_out) == sorted(["male", "female", "child"] * share)
