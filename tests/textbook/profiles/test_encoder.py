import needs

from bookkit.textbook.profiles.encoder import encoder


def test_fusing_keeps_the_encoders_output():
    torch = needs.module("torch")
    forward = encoder(layers=2, width=128, tokens=8)
    torch.testing.assert_close(forward(fuse_attention=True, fuse_activation=True), forward())
