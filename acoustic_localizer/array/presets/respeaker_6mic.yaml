# Seeed ReSpeaker 6-Mic Circular Array for the Raspberry Pi. Channels 6 and 7 are playback.
# Geometry: ODAS, respeaker_6_mic_array.cfg.
microphones:
  - [-0.0232, 0.0401, 0.0]
  - [-0.0463, 0.0, 0.0]
  - [-0.0232, -0.0401, 0.0]
  - [0.0232, -0.0401, 0.0]
  - [0.0463, 0.0, 0.0]
  - [0.0232, 0.0401, 0.0]
channels: [0, 1, 2, 3, 4, 5]
playback: [6, 7]
device:
  name: [seeed-8mic-voicecard, seeed8micvoicec]
  channels: 8
  sample_rate: 16000
  sample_format: S32LE
  rotates: true
  namesake: the ReSpeaker 4-mic line (which needs an array file)
