# Copy this file, change what you need, and pass it as params_file:=FILE. docs/parameters.md lists every parameter.
/**:
  ros__parameters:
    input: device             # device, topic or file
    array: ""                 # a preset or an array file; empty finds a known array by its device name
    device: ""                # part of the device's name
    audio_topic: audio/audio
    frame_id: ""              # empty: the audio messages' frame, or else microphone_array
    fixed_frame: ""           # such as odom, when the array moves
    # model: positions.npz    # trained positions
    sensitivity: 0.5
    max_sources: 4
    # ignored_sectors_deg: [150.0, -150.0]    # the 60 degrees behind the array
