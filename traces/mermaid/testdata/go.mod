// This file keeps what npm installs here out of the source that mcheck embeds.
module testdata
