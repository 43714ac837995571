import numpy as np
import pytest
from bags import write_bag

from acoustic_localizer import InputError
from acoustic_localizer.audio.bag import PLAIN, STAMPED, TYPED, AudioBag, is_bag
from acoustic_localizer.audio.decoding import Incomplete

AUDIO = np.random.default_rng(0).integers(-30_000, 30_000, (16_000, 6)) / 32768
BOTH = {"/audio/audio": PLAIN, "/audio/audio_stamped": STAMPED}


def read(path, **options):
    assert is_bag(path)
    with AudioBag(path, **options) as bag:
        return list(bag.blocks())


@pytest.mark.parametrize("options", [{}, {"storage": "SQLITE3"}, {"storage": "SQLITE3", "definitions": False}])
@pytest.mark.parametrize("topics", [BOTH, {"/audio/audio": PLAIN}, {"/audio": TYPED}])
def test_each_storage_and_message_gives_the_same_samples(tmp_path, topics, options):
    folder = write_bag(tmp_path / "ma prise é", AUDIO, topics, **options)
    for path in [folder, *folder.iterdir()]:
        blocks = read(path)
        np.testing.assert_array_equal(np.concatenate([block.samples for block in blocks]), AUDIO)
        assert {(block.sample_rate, block.after_gap) for block in blocks[1:]} == {(16_000, False)}


def test_a_lost_message_is_a_gap(tmp_path):
    blocks = read(write_bag(tmp_path / "bag", AUDIO, BOTH, lost=[40]))
    assert [round(block.time - blocks[0].time, 3) for block in blocks if block.after_gap] == [0, 0.41]


def test_the_format_is_never_guessed(tmp_path):
    path = write_bag(tmp_path / "bag", AUDIO, BOTH, info=None)
    with pytest.raises(InputError, match="--pcm"):
        read(path)
    np.testing.assert_array_equal(read(path, pcm="6,16000,s16le")[0].samples, AUDIO[:160])
    with pytest.raises(InputError, match="format:=wave"):
        read(write_bag(tmp_path / "mp3", AUDIO, BOTH, info="mp3"))


def test_it_asks_which_of_two_topics(tmp_path):
    path = write_bag(tmp_path / "bag", AUDIO, {"/left/audio": STAMPED, "/right/audio": STAMPED})
    with pytest.raises(InputError, match="--topic from /left/audio, /right/audio"):
        read(path)
    assert len(read(path, topic="right/audio")) == 100


def test_a_bag_of_every_topic_is_read_from_its_microphones(tmp_path):
    voices = ["/acoustic_localizer/target_audio", "/humans/voices/abc1/audio"]
    topics = BOTH | dict.fromkeys(voices, PLAIN) | {"/acoustic_localizer/target_audio_stamped": STAMPED}
    blocks = read(write_bag(tmp_path / "bag", AUDIO, topics))
    np.testing.assert_array_equal(np.concatenate([block.samples for block in blocks]), AUDIO)


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_damaged_bag_is_named(tmp_path, storage):
    path = write_bag(tmp_path / "bag", AUDIO, BOTH, storage)
    data = next(path.glob("bag*"))
    data.write_bytes(data.read_bytes()[:50_000])
    with pytest.raises(InputError, match="bag: cannot read the bag"):
        read(path)
    with pytest.raises(InputError, match=r"without metadata\.yaml"):
        read(tmp_path)


def salvage(path):
    blocks = []
    with AudioBag(path) as bag, pytest.raises(Incomplete, match="never closed"):
        blocks.extend(block.samples for block in bag.blocks())
    return np.concatenate(blocks)


@pytest.mark.parametrize("share", [0.1, 0.6, 0.9999])
@pytest.mark.parametrize("given", ["file", "folder", "folder without metadata"])
def test_an_mcap_that_was_never_closed_gives_its_whole_messages(tmp_path, share, given):
    audio, folder = np.tile(AUDIO, (10, 1)), tmp_path / "bag"
    data = next(write_bag(folder, audio, {"/audio/audio": STAMPED}).glob("*.mcap"))
    data.write_bytes(content := data.read_bytes()[: round(share * data.stat().st_size)])
    if given != "folder":
        (folder / "metadata.yaml").unlink()
    samples = salvage(data if given == "file" else folder)
    assert len(samples) / len(audio) == pytest.approx(share, abs=0.01)
    np.testing.assert_array_equal(samples, audio[: len(samples)])
    assert data.read_bytes() == content


def test_a_split_bag_without_metadata_is_read_in_order(tmp_path):
    (folder := tmp_path / "split").mkdir()
    for number, audio in (9, AUDIO), (10, -AUDIO):
        content = next(write_bag(tmp_path / str(number), audio, BOTH).glob("*.mcap")).read_bytes()
        (folder / f"split_{number}.mcap").write_bytes(content[:-20] if number == 10 else content)
    (folder / "split_11.mcap").touch()
    np.testing.assert_array_equal(salvage(folder), np.r_[AUDIO, -AUDIO])


@pytest.mark.parametrize("topics", [BOTH, {"/audio": TYPED}])
def test_a_stated_format_must_agree_with_the_bags(tmp_path, topics):
    path = write_bag(tmp_path / "bag", AUDIO, topics)
    assert len(read(path, pcm="6,16000,S16LE")) == 100
    for pcm in "4,16000,S16LE", "6,48000,S16LE", "6,16000,S32LE":
        with pytest.raises(InputError, match="AudioInfo says 6 of S16LE at 16000 Hz"):
            read(path, pcm=pcm)
