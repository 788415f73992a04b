# `pkg install` runs this, and then installs the folder inst.
gateway:
	sh mex/build_gateway.sh octave native $(firstword $(MKOCTFILE)) auto core ../inst
