# What made each run that does not record its own code, and the waivers: see docs/reproduce.md.

accumulators.json:
  made_with: ed2514811e58-01ad16b632e83e0b4d004ffa52b956a65eab633d643e64656b5d6c2c6f5380bc89ef8c658ee89f30a13ebaadc6a9cb55e0eef55bf64effd1
  waived_for: b7d823d14fc3
  reason: &dealt >-
    `roofs.fma` and `roofs.stream` have since gained an option, `dealt`, which this protocol leaves
    off. The C that it times is as it was. The run's Zen 5 is no longer at hand.

asynchronous-queue.json:
  made_with: ccaebfd7924e-01ad16b63e0b440f4d004ffa53425eab64656b5d6c2c6f5380bc89ef8ee89f30a13ec6a9cb55e0eef55bf64e
  waived_for: d0e822b17cfd
  reason: *dealt

clock-error.json:
  made_with: 65bce8a7b340-2f9639b35c1a5eabd526f6ea

copy-and-product.json:
  made_with: ea065c3864c5-01ad0d33103d16b617e222f0232b3e0b4ba64d004ffa6347646566106a2a6b5d6c2c6f5380bc89ef8c658ee89f30a13ea653bb3cc6a9c927cb55cec3d919df5fe0eeeca4f55bf64e
  waived_for: 12c193584849
  reason: *dealt

deleted-work.json:
  made_with: 37995b340bc6-05ec2a3c350d5dd764656b5dc8b2cb55

fixed-costs.json:
  made_with: 68c0b7ac24d3-01ad16b61ae325ae34f6379739973e0b3fca47804d004ffa504664656b5d6beb6c2c6f5380bc89ef8ee89f30a13eabb2baadbb3cc1cbc6a9cb55cee7e0eeeb8df323f55bf64efdedffd1
  waived_for: 1049f2645136
  reason: *dealt

fusion.json:
  made_with: ac7336b4b3a9-09420d3316b6172817e2221c22f0232b24c2395d3e0b40994ab74be44ffa53035692634764656b5d7128735378a77af580bc89ef8ee89617a13ea653c41bc6a9cb55cec3cf6ed1d5da7bf55bf64effd1
  waived_for: 66572ef10663
  reason: &moved >-
    Its counts of work and traffic have moved from `bookkit.models`, which a fingerprint does not
    follow, to the chapter's folder, and `roofs.fma` and `roofs.stream` have gained an option that
    it leaves off. The C that it times is as it was. The run's Zen 5 is no longer at hand.

gpu-power.json:
  made_with: befb4b62d81e-001c03b9123f39a7549c81bf8da49333d7f9

gpu-queue.json:
  made_with: 850cadb5e850-001c03b90d15123f39a74e48c93de3a5

gpu.json:
  made_with: b71b33e8362e-001c071e103d123f56f061708beaa603d9fbdbccddddfd3b
  waived_for: 0fd8749e5c16
  reason: &gpu >-
    Only the note in the contract that names PyTorch's TF32 switch has changed. Repeating the run
    needs an H100.

input-values.json:
  made_with: 48fd3ed67bca-1de8c2d9df97

intensity-sweep.json:
  made_with: 0f30c9cadfad-01ad0d3316b6172817e222f0232b24c2395d3e0b3e8f4d004ffa5d0b634764656c2c6f53735380bc89ef8ee89f30a13ea653baadc41bcb55cec3e0eef42ef55bf64e
  waived_for: f305d4d4b64e
  reason: *dealt

matmul-ladder.json:
  made_with: 3d9295783504-01ad0d3312061450157c16b617e21db622f0232b2c2a31fb34a53e0b4d004ff04ffa50065047634764656b5d6c2c6e036f5376b97c7780bc89ef8ee896d899e09a499ce89d1f9f30a09fa13ea653c31dc38bc6a9c6fccb55cec3dffee070e0eee5a5ed06f55bf64ef71c
  waived_for: bdcfe2e3438b
  reason: &tuned >-
    The kernels have really changed: tiles are now sized from L2, and the register-blocked, packed
    and threaded products prefetch differently. The run is of the kernels of release 1.0.0, on a Zen
    5 that is no longer at hand, and says nothing of the speed of today's.

matmul-sizes.json:
  made_with: adb0e7b5a986-01ad145016b61db6232b290c2c2a34a53e0b4d004ff04ffa50065047634764656b5d6c2c6e036f5375777c7780bc89ef8ee896d899e09d1f9f30a09fa13eb29bc6a9c6fccb55dffee0eee5a5e8cced06f55bf64ef71c
  waived_for: 3157ee836c59
  reason: *tuned

matmul-waits.json:
  made_with: 43840eabae21-01ad054a0d33145016b617e21db622f0232b246f2c2a307e34a53e0b4d004ff04ffa50065047634764656b5d6c2c6e036f5374077c7780bc89ef8cc28ee896d899e09d1f9f30a09fa13ea653c6a9c6fccb55cec3d9eddffee0eee5a5ed06f55bf64ef71c
  waived_for: fcbc576910d4
  reason: *tuned

memory-requests.json:
  made_with: 226e14dddc19-0d330e0416b617e222f0232b26c831183e0b4ffa5c34634764656b5d80bc89ef8ee8a13ea653a796aac1b52dc6a9cb55cec3f55bf64e
  waived_for: 9da4e1a9f742
  reason: *dealt

memory-state.json:
  made_with: e5edf285b1ef-232b31185a6663477d5b984aa033fac8

noise.json:
  made_with: 8fdc4a2546c5-103d28bc5eab8332b329c334

oversubscription.json:
  made_with: 0608ad805c56-5eab68d2984aa033

peak-factors.json:
  made_with: 52990ba66b1b-01ad16b632e83e0b4d004ffa5eab633d643e64656b5d6c2c6f5380bc89ef8c658ee89f30a13ebaadc6a9cb55de93e0eef55bf64effd1
  waived_for: 0cf4e4e73b4e
  reason: *dealt

process-startup.json:
  made_with: ece6dd7980a4-138826cb6f96c31dc3a2cec3

recompute.json:
  made_with: f340e03a5f31-01ad0d33103d16b617e21b7b22e722f0232b2aef2ba62f6c3e0b468448af4d004ea74ffa634764656b5d6c2c6da36dd86f53737580bc89bc89ef8ee89b9c9f30a13ea653a927a96cb29bb98fc40bc6a9cb55cec3d073d568ddb7e0eef11bf55bf574f64ef781
  waived_for: 9e68681d5207
  reason: >-
    Its counts of work and traffic have moved from `bookkit.models` to the chapter's folder, and
    `roofs.fma` and `roofs.stream` have gained an option that it leaves off. `tiled_forward` now
    sizes its outputs by the queries, of which this run has as many as keys. The run's Zen 5 is no
    longer at hand.

roofs-crowded.json:
  made_with: c6cec78eeced-01ad08990d330ed2103d12e016b617e2210a22d622f0232b26c8271330d2396339883e0b40dd4b3c4d004ffa504656da5767634763a064656b5d6c2c6e4f6f5380bc89ef8ee894f59f30a13ea653a796aac1ac33b52dc279c6a9ca03cb55cec3d31ee0eee28eef9bf012f298f55bf64e
  staged: The book's run is an example of a disturbed profile, which cannot be had to order.
  waived_for: 3c80ce6e14a7
  reason: &roofs >-
    The protocol now also times work that is dealt out to threads, and batches its sweep in order of
    size. Each native series of this run is still made by the same C, but a new profile's roofs for
    several threads may be higher. The run's `numpy_call` series is inflated, and numpy-call.json
    replaces it. The run's Zen 5 is no longer at hand.

roofs.json:
  made_with: c6cec78eeced-01ad08990d330ed2103d12e016b617e2210a22d622f0232b26c8271330d2396339883e0b40dd4b3c4d004ffa504656da5767634763a064656b5d6c2c6e4f6f5380bc89ef8ee894f59f30a13ea653a796aac1ac33b52dc279c6a9ca03cb55cec3d31ee0eee28eef9bf012f298f55bf64e
  waived_for: 3c80ce6e14a7
  reason: *roofs

row-pitch.json:
  made_with: fca4ff1748d5-01ad0d33123e16b617e222f0232b311831343e0b4d004ffa595c634764656b5d6c2c6f5380bc89ef8ee89f30a13ea44aa653baadbcb1c6a9cb55cec3d239e0eef55bf64e
  waived_for: 3e68a730bdac
  reason: *dealt

speedup.json:
  made_with: 51dd51234e2d-01ad16b62d6d358a3e0b49054d004ffa64656b5d6c2c6f53744180bc89ef8ee89f30a13ec6a9cb55d670e0eef55bf64eff6c
  waived_for: 8dff0ecb4d17
  reason: *dealt

thread-scaling.json:
  made_with: a7db1c1eee26-01ad0d33103d16b617e222f0232b26c82a143e0b4d004ffa634764656b5d6c2c6f537fac80bc89ef8ee891d39f30a13ea653c6a9cb55cec3e0eef55bf64e
  waived_for: 7f9d2eee5cfc
  reason: *dealt

tile-shape.json:
  made_with: 3c69ea0f13bc-01ad03ec04440d3316b617e21b7b22f0232b3e0b4d004ffa634764656b5d6c2c6f5380bc815a89ef8ee899869f30a13ea653ab12c31dc6a9cb46cb55cbcbcec3e0eef55bf64e
  waived_for: 4867dbab05ac
  reason: *dealt

warm-up.json:
  made_with: 57a208f0eafb-30873c11b9dabc95

working-set-repeat.json:
  made_with: 3ac1164d2757-0d3316b617e222f0232b31183e0b44964ffa6347646565eb6b5d6c0780bc89ef8ee8a050a13ea653a796aac1b52dc6a9cb55cec3f55bf64e
  waived_for: dd2d32b2c95c
  reason: *dealt

working-set.json:
  made_with: 3ac1164d2757-0d3316b617e222f0232b31183e0b44964ffa6347646565eb6b5d6c0780bc89ef8ee8a050a13ea653a796aac1b52dc6a9cb55cec3f55bf64e
  waived_for: dd2d32b2c95c
  reason: *dealt
