"""Everything that the product can say of its audio, in the words that the nodes, the verbs and Python share."""

from collections.abc import Sequence
from typing import NamedTuple

OK, WARN, ERROR = range(3)  # These are the levels of diagnostic_msgs.

WORDS = {
    # A node's input.
    "opening the device": (OK, ""),
    "no device": (ERROR, "{error}"),
    "device lost": (ERROR, "{error}"),
    "bad file": (ERROR, "{error}"),
    "input failed": (ERROR, "{kind}: {error}"),
    "no clock": (
        ERROR,
        "`use_sim_time` is set and /clock does not advance, so the audio cannot be stamped; start or resume the "
        "simulator, play the bag with --clock, or unset `use_sim_time`",
    ),
    "file ended": (OK, "set `loop` to play it again and again"),
    "looking for a publisher": (OK, ""),
    "no publisher": (ERROR, "nothing publishes {topic}; {advice}"),
    "wrong message type": (ERROR, "{topic} carries {type}, but the installed messages allow only {wanted}"),
    "no format yet": (
        WARN,
        "no AudioInfo on {topic}; set `audio_info_topic`, or `sample_rate`, `stream_channels` and `sample_format`",
    ),
    "format conflict": (
        ERROR,
        "the parameters state {stated}, but the AudioInfo on {topic} says {announced}; correct whichever is wrong, or "
        "unset `sample_rate`, `stream_channels` and `sample_format`",
    ),
    "waiting for audio": (OK, ""),
    "no audio": (ERROR, "{name} is there but sends nothing; check its source"),
    "unusable audio": (ERROR, "{error}"),
    "overloaded": (WARN, "old audio is dropped to stay current; free some CPU"),
    "gaps": (WARN, "audio was lost on its way here; check the network and the sender's load"),
    "no transform": (
        WARN,
        "tf2 cannot place {frame} in {fixed} at the time of the sound, so results are in the array's frame; check "
        "`frame_id`, `fixed_frame`, `use_sim_time` and the clocks",
    ),
    "playback unusable": (WARN, "the robot's own sound is not cancelled: {cause}"),
    "mute lapsed": (WARN, "{topic} was true, but has had no publisher for {seconds:g} s, so the node listens again"),
    # The stream.
    "channels rotated": (
        ERROR,
        "this board's channels rotate at each start, and no silent slots show by how much yet; "
        "stop any playback for a moment and make a sound",
    ),
    "channels corrected": (OK, "the channels came {order}, which is corrected: the microphones are on {channels}"),
    "slots moved": (OK, "unused channels carry sound, so the slots may have moved; try {options}"),
    "dropouts": (WARN, "the audio cuts to zeros and back; plug the device in again"),
    "invalid samples": (WARN, "the audio holds NaN or infinity; check its sample format"),
    "clipping": (WARN, "the audio clips at times; turn the capture gain down"),
    # The microphones.
    "dead microphones": (
        ERROR,
        "every microphone is silent; check `channels`, the mixer's mute switch and the firmware",
    ),
    "dead microphone": (WARN, "channel {channel} is dead, so microphone {index} is left out; check its cable and gain"),
    "noisy microphone": (WARN, "channel {channel} is noisy, so microphone {index} is left out; restart the device"),
    "duplicated microphone": (
        WARN,
        "channel {channel} is a copy of channel {original}; open the sound card itself, and not through a sound server",
    ),
    "mixed channels": (WARN, "channels {channels} are mixed into each other, as a sound server may do"),
    "too few microphones": (ERROR, "too few microphones work: those left cannot tell directions apart"),
    # The geometry.
    "geometry contradicted": (
        ERROR,
        "clear sound contradicts the array's geometry, so bearings would be wrong: {cause}",
    ),
    "wrong order": (ERROR, "{order}: the delays fit with channels {channels}{others}. `calibrate` settles the order"),
    "late microphone": (ERROR, "{which} {late}, as the delays fit best. `calibrate` corrects that"),
    "misplaced microphone": (ERROR, "microphone {index}, on channel {channel}, is not where the array file has it"),
    "not a microphone": (
        ERROR,
        "channel {channel} does not hear what the others hear. It may be a processed or playback channel: record all "
        "of the device's channels, and check `channels`",
    ),
    "ambiguous copy": (ERROR, "channels {first} and {second} are equal, and the others do not show which is the copy"),
    "wrong scale": (
        ERROR,
        "the scale is wrong: the delays are {bound} {stretch:.2f} times what the positions allow. Check the positions, "
        "`units` and the sample rate, or `calibrate` with elevations",
    ),
    "unexplained delays": (
        ERROR,
        "the delays fit no change of order, no late microphone and no one misplaced. Measure the positions again, and "
        "check `channels`",
    ),
    "polarity corrected": (OK, "channel {channel} is wired the wrong way round, which is corrected"),
    "inverted microphone": (WARN, "{which} inverted against the rest. Swap the wires, or leave it out of the array"),
    "longer delays": (
        OK,
        "the delays are {stretch:.2f} times what the positions allow. A head between the microphones does this, and "
        "`calibrate` then finds its `body`; without one, the scale is wrong",
    ),
    "unstated shell": (
        OK,
        "the microphones seem to be in a shell that the array file lacks: it shades the far side's high frequencies by "
        "{shade:.0f} dB{longer}. Bearings will be poor until `calibrate` fits it, or you give the file a `body`",
    ),
    "doubtful delays": (
        OK,
        "the sound from {count} of {directions} directions fits poorly. A wall or a loudspeaker close by does this; "
        "speak from more directions to be sure",
    ),
    "steep sounds": (
        OK,
        "every sound came from {angle:.0f} degrees or more off the array's plane. If it did not, the scale is wrong: "
        "the positions are up to {factor:.1f} times too large. Check them and `units`, or `calibrate` with elevations",
    ),
    "sounds from ahead": (
        OK,
        "every sound came from within {angle:.0f} degrees of straight ahead. If it did not, the positions are too "
        "large. Sound from the side would show the scale",
    ),
    "order unchecked": (OK, "with only {count} microphones, the delays cannot show a wrong order"),
    "one direction": (OK, "all sound came from one direction, which can hide a swap. Speak from others too"),
    # Trained positions.
    "bad model": (WARN, "{error}; any model loaded before stays in use"),
    "no trained positions": (WARN, "{path} has none yet; train some, or correct `model`"),
    "away from training": (OK, "some places were trained from another pose, and are named by geometry alone"),
    "ready": (OK, "{last}"),
    "recording": (OK, "{label!r}, {progress:.0%}"),
    "paused": (WARN, "the array is away from where the recording of {label!r} began"),
    "not saved": (ERROR, "{error}; the recording is kept: call ~/record to try again, or ~/cancel"),
    # What is heard.
    "working": (OK, ""),
    "muted": (OK, ""),
    "quiet room": (OK, "audio arrives, and nothing stands out from the background"),
}


class Finding(NamedTuple):
    """One condition: a few words that name it, then the cause and what to do."""

    level: int
    state: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.state}: {self.detail}" if self.detail else self.state


def found(state: str, level: int | None = None, **facts: object) -> Finding:
    """The finding of this name, at its usual level or at `level`."""
    usual, words = WORDS[state]
    return Finding(usual if level is None else level, state, words.format(**facts))


def listed(items: Sequence[object]) -> str:
    """1, 2 and 3."""
    return " and ".join(filter(None, [", ".join(map(str, items[:-1])), str(items[-1])]))
