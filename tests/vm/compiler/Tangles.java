import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Methods whose blocks jump to each other at random, so that loops have many entries, as a coroutine's do. */
public final class Tangles implements Opcodes {
    private static final int METHODS = 60, VALUE = 1, FUEL = 2;

    private final int[][] targets;

    private Tangles(Random random) {
        targets = new int[3 + random.nextInt(10)][];
        for (int block = 0; block < targets.length; block++)
            targets[block] = random.ints(2, 0, targets.length).toArray();
    }

    /** What the bytecode computes. */
    private int follow(int value, int fuel) {
        for (int block = 0; --fuel >= 0; block = targets[block][value >> 7 & 1])
            value = value * 31 + block;
        return value;
    }

    private void writeBlock(MethodVisitor code, Label[] labels, int block) {
        code.visitLabel(labels[block]);
        code.visitIincInsn(FUEL, -1);
        code.visitVarInsn(ILOAD, FUEL);
        code.visitJumpInsn(IFLT, labels[targets.length]);
        code.visitVarInsn(ILOAD, VALUE);
        code.visitLdcInsn(31);
        code.visitInsn(IMUL);
        code.visitLdcInsn(block);
        code.visitInsn(IADD);
        code.visitInsn(DUP);
        code.visitVarInsn(ISTORE, VALUE);
        code.visitLdcInsn(1 << 7);
        code.visitInsn(IAND);
        code.visitJumpInsn(IFEQ, labels[targets[block][0]]);
        code.visitJumpInsn(GOTO, labels[targets[block][1]]);
    }

    private IntBinaryOperator define(String name) throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object", new String[] {"java/util/function/IntBinaryOperator"});
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);

        code = writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(II)I", null, null);
        Label[] labels = new Label[targets.length + 1];
        Arrays.setAll(labels, unused -> new Label());
        for (int block = 0; block < targets.length; block++)
            writeBlock(code, labels, block);
        code.visitLabel(labels[targets.length]);
        code.visitVarInsn(ILOAD, VALUE);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        return (IntBinaryOperator)MethodHandles.lookup().defineClass(writer.toByteArray()).getConstructor().newInstance();
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Random random = new Random(1);
        int right = 0;
        for (int number = 0; number < METHODS; number++) {
            Tangles tangle = new Tangles(random);
            IntBinaryOperator method = tangle.define("Tangle" + number);
            boolean agrees = method.applyAsInt(number, 50_000) == tangle.follow(number, 50_000);
            for (int seed = 0; seed < 500; seed++)
                agrees &= method.applyAsInt(seed, 20) == tangle.follow(seed, 20);
            right += agrees ? 1 : 0;
        }
        System.out.println(right + " of " + METHODS);
    }
}
