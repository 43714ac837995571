# Seeed ReSpeaker USB Mic Array v2.0 and v3, with the 6-channel firmware. Channel 0 is processed and 5 is playback.
# Geometry and axes: the vendor's odas.cfg (respeaker/usb_4_mic_array). The firmware's own angle uses other axes.
microphones:
  - [-0.032, 0.0, 0.0]
  - [0.0, -0.032, 0.0]
  - [0.032, 0.0, 0.0]
  - [0.0, 0.032, 0.0]
channels: [1, 2, 3, 4]
playback: [5]
device:
  name: ReSpeaker 4 Mic Array
  channels: 6
  sample_rate: 16000
  sample_format: S16LE
