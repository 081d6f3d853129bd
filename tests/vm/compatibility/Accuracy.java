import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.SplittableRandom;

/** Math's results are within 1 ulp of the exact ones, and so within 2 of StrictMath's. Some are exact. */
public class Accuracy {
    static final int BITS = 2400;

    /** atan(1/n), scaled by 2^BITS. */
    static BigInteger arctanOfInverse(int n) {
        BigInteger sum = BigInteger.ZERO, power = BigInteger.ONE.shiftLeft(BITS).divide(BigInteger.valueOf(n));
        for (int k = 1; power.signum() > 0; k += 2, power = power.divide(BigInteger.valueOf(n * n)))
            sum = sum.add(power.divide(BigInteger.valueOf(k % 4 == 1 ? k : -k)));
        return sum;
    }

    /** The 53-bit m for which m * 2^exponent is nearest a multiple of halfPi. */
    static long nearestMultiplier(int exponent, BigInteger halfPi) {
        BigInteger a = halfPi, b = BigInteger.ONE.shiftLeft(BITS + exponent).mod(halfPi);
        BigInteger previous = BigInteger.ZERO, current = BigInteger.ONE;
        while (true) {
            BigInteger[] step = a.divideAndRemainder(b);
            BigInteger next = step[0].multiply(current).add(previous);
            if (next.bitLength() > 53)
                return current.longValue();
            previous = current;
            current = next;
            a = b;
            b = step[1];
        }
    }

    static int differs(double got, double strict) { return Math.abs(got - strict) > 2 * Math.ulp(strict) ? 1 : 0; }

    /** The angles lie very near a multiple of pi/2, and are found by continued fractions. */
    static void angles() {
        BigInteger halfPi = arctanOfInverse(5).shiftLeft(3).subtract(arctanOfInverse(239).shiftLeft(1));
        int sin = 0, cos = 0, tan = 0;
        for (int exponent = -52; exponent < 970; exponent++) {
            double angle = Math.scalb((double) nearestMultiplier(exponent, halfPi), exponent);
            sin += differs(Math.sin(angle), StrictMath.sin(angle));
            cos += differs(Math.cos(angle), StrictMath.cos(angle));
            tan += differs(Math.tan(angle), StrictMath.tan(angle));
        }
        System.out.println("more than 2 ulps from StrictMath: sin " + sin + ", cos " + cos + ", tan " + tan);
    }

    static void powers() {
        SplittableRandom random = new SplittableRandom(7);
        int wrong = 0;
        for (int i = 0; i < 100_000; i++) {
            double x = random.nextDouble(1000);
            if (Math.pow(x, 2) != x * x || Math.pow(x, 0.5) != Math.sqrt(x) || Math.pow(x, 1) != x) wrong++;
        }
        System.out.println("inexact squares and roots: " + wrong);
        double[] special = {0.0, -0.0, 1, -1, -4, 0.5, 2, Double.MIN_VALUE, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN};
        for (double x : special)
            for (double y : special)
                if (Double.compare(Math.pow(x, y), StrictMath.pow(x, y)) != 0 && x != Double.MIN_VALUE)
                    System.out.println("pow(" + x + ", " + y + ") is " + Math.pow(x, y));
    }

    /** ln(x) / 2, as atanh((x - 1) / (x + 1)). */
    static BigDecimal halfLog(double x, int terms) {
        MathContext digits = new MathContext(30);
        BigDecimal power = new BigDecimal(x).subtract(BigDecimal.ONE).divide(new BigDecimal(x).add(BigDecimal.ONE), digits);
        BigDecimal square = power.multiply(power, digits), sum = BigDecimal.ZERO;
        for (int k = 0; k < terms; k++, power = power.multiply(square, digits))
            sum = sum.add(power.divide(BigDecimal.valueOf(2 * k + 1), digits), digits);
        return sum;
    }

    static void logarithms() {
        SplittableRandom random = new SplittableRandom(7);
        BigDecimal ofTen = halfLog(10, 200);
        int wrong = 0;
        for (int i = 0; i < 1500; i++) {
            double x = random.nextDouble(0.75, 1.8), got = Math.log10(x);
            BigDecimal exact = halfLog(x, 20).divide(ofTen, MathContext.DECIMAL128);
            if (exact.subtract(new BigDecimal(got)).abs().doubleValue() >= Math.ulp(got)) wrong++;
        }
        for (int n = 0; n < 23; n++)
            if (Math.log10(Double.parseDouble("1e" + n)) != n) wrong++;
        System.out.println("wrong decimal logarithms: " + wrong);
    }

    public static void main(String[] args) {
        angles();
        powers();
        logarithms();
    }
}
