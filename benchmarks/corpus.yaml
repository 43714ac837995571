# Openly licensed sound in Debian 12's packages, whose copyright files name the authors and the terms.
#
# `files` is a pattern under usr/share. Files that agree in the part of their path that `by` captures are joined into
# one recording, such as all the words of one speaker. Without `by`, each file is a recording.

voices:
  training:
    - {package: fillets-ng-data-cs, files: games/fillets-ng/sound/*/cs/*.ogg, by: '-(m|v|hs|c|pap)-'}
    - {package: klettres-data, files: klettres/*/syllab/*.ogg, by: 'klettres/(\w+)/syllab'}
    - {package: ktuberling-data, files: ktuberling/sounds/*/*, by: 'sounds/(\w+)/'}
    - {package: qabcs-data, files: qabcs/abcs/*/sounds/words/*.ogg, by: '/abcs/(\w+)/'}
    - {package: tuxpaint-stamps-default, files: 'tuxpaint/stamps/[a-r]*/**/*_desc_*.ogg', by: '_desc_(\w\w)\.ogg'}
  testing:
    - {package: fillets-ng-data-nl, files: games/fillets-ng/sound/*/nl/*.ogg, by: '-(m|v)-'}
    - {package: pocketsphinx-testdata, files: pocketsphinx/test/data/*/*.wav, by: 'data/(\w+)/'}

music:
  training:
    - {package: drascula-music, files: scummvm/drascula/audio/*.ogg}
    - {package: extremetuxracer-data, files: games/etr/music/*.ogg}
    - {package: fretsonfire-songs-muldjord, files: games/fretsonfire/data/songs/*/*/*.ogg}
    - {package: hyperrogue-music, files: hyperrogue/music/*.ogg}
    - {package: lomiri-sounds, files: sounds/lomiri/ringtones/*}
    - {package: scratch, files: scratch/Media/Sounds/Music Loops/*}
    - {package: singularity-music, files: games/singularity/music/*.ogg}
    - {package: sonic-pi-samples, files: sonic-pi/samples/loop_*}
  testing:
    - {package: asterisk-moh-opsound-wav, files: asterisk/moh/*.wav}
    - {package: frozen-bubble-data, files: games/frozen-bubble/snd/*zik*.ogg}
    - {package: lincity-ng-data, files: games/lincity-ng/music/default/*.ogg}
    - {package: xmoto-data, files: games/xmoto/Textures/Musics/*.ogg}

sounds:
  training:
    - {package: lincity-ng-data, files: 'games/lincity-ng/sounds/*', by: '/(Blacksmith|Build|CoalMine|Fire|Industry|Mill|OreMine|Po|Rail|Road|Water|Wind)\w*\.wav'}
    - {package: lmms-common, files: lmms/samples/*/*.ogg, by: '(basses|beats|drums|effects|instruments|latin|stringsnpads)/'}
    - {package: lomiri-sounds, files: sounds/lomiri/notifications/*}
    - {package: oxygen-sounds, files: sounds/*.ogg, by: 'Oxygen-(\w+-\w)'}
    - {package: scratch, files: 'scratch/Media/Sounds/*/*', by: '(Animal|Effects|Electronic|Instruments|Percussion)/'}
    - {package: sonic-pi-samples, files: sonic-pi/samples/*.flac, by: '/(bass|bd|drum|elec|glitch|guit|perc|sn|tabla)_'}
    - {package: tuxpaint-stamps-default, files: 'tuxpaint/stamps/animals/**/*.ogg', by: 'animals/(\w+)/(?!.*_desc)'}
  testing:
    - {package: linphone-common, files: sounds/linphone/**/*phone*.wav}
    - {package: sound-theme-freedesktop, files: 'sounds/freedesktop/stereo/*', by: '/(alarm|bell|camera|complete|message|phone-\w+|trash)'}
    - {package: tuxpaint-stamps-default, files: 'tuxpaint/stamps/**/*.ogg', by: '(hobbies|household|town|vehicles)/(?!.*_desc)'}
