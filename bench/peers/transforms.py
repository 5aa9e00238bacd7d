"""PyWavelets and SciPy, for bench/suites/transforms.ts. Both compute in the precision of `values`."""

import pywt
import scipy.fft
from timing import least_ms


def wavelet_round_trip(values, width, height, wavelet, levels):
    image = values.reshape(height, width)
    filters = pywt.Wavelet(wavelet)

    def job():
        coefficients = pywt.wavedec2(image, filters, "periodization", levels)
        return pywt.waverec2(coefficients, filters, "periodization")

    return {"ms": least_ms(job)}


def complex_fft(re, im):
    signal = re + 1j * im
    return {"ms": least_ms(lambda: scipy.fft.fft(signal))}


def real_fft2(values, width, height):
    image = values.reshape(height, width)
    return {"ms": least_ms(lambda: scipy.fft.rfft2(image))}


def dct2(values, width, height):
    image = values.reshape(height, width)
    return {"ms": least_ms(lambda: scipy.fft.dctn(image, norm="ortho"))}
