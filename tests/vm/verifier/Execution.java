// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED --add-exports java.base/jdk.internal.org.objectweb.asm.util=ALL-UNNAMED

/** Legal code that javac does not write: subroutines, odd shuffles and wide forms, with collections among them. */
public class Execution {
    /** A layout has a letter for each operand, from the bottom up; {@code order} says where those end up. */
    record Shuffle(String name, String layout, String order) {
        /** The operands are constants, locals and results in turn, starting with one of the three. */
        String source(int firstSource) {
            StringBuilder code = new StringBuilder("limits 12 12");
            for (int i = 0; i < layout.length(); i++) {
                boolean isLong = layout.charAt(i) == 'J';
                String local = ", " + (isLong ? "l" : "a") + "%s " + 2 * i;
                code.append(isLong ? ", ldc2_w long:" : ", ldc string:").append(i + 1);
                code.append(switch ((i + firstSource) % 3) {
                    case 0 -> "";
                    case 1 -> local.formatted("store") + local.formatted("load");
                    default -> isLong ? ", lneg, lneg" : ", invokevirtual ~String.toUpperCase:()L~String;";
                });
            }
            code.append(", ").append(name).append(", invokestatic ~System.gc:()V, ldc string:|");
            for (int i = order.length() - 1; i >= 0; i--)
                code.append(layout.charAt(order.charAt(i) - '0') == 'J'
                        ? ", astore 11, invokestatic ~Long.toString:(J)L~String;, aload 11" : "")
                        .append(", invokevirtual ~String.concat:(L~String;)L~String;");
            return "== " + name + " of " + layout + "\nrun L~Object; | " + code + ", areturn";
        }
    }

    static final Shuffle[] SHUFFLES = {
        new Shuffle("swap", "LL", "10"),
        new Shuffle("dup_x1", "LL", "101"),
        new Shuffle("dup_x2", "LLL", "2012"),
        new Shuffle("dup_x2", "JL", "101"),
        new Shuffle("dup2", "LL", "0101"),
        new Shuffle("dup2_x1", "LLL", "12012"),
        new Shuffle("dup2_x1", "LJ", "101"),
        new Shuffle("dup2_x2", "LLLL", "230123"),
        new Shuffle("dup2_x2", "LLJ", "2012"),
        new Shuffle("dup2_x2", "JLL", "12012"),
        new Shuffle("dup2_x2", "JJ", "101"),
        new Shuffle("swap, swap, dup_x1, pop2", "LL", "1"),
    };

    public static void main(String[] arguments) {
        Cases.run("""
            == a subroutine keeps its callers' locals, whatever their types
            class T version 49
            run L~Object; | iconst_5, istore_0, jsr s, iload_0, TEXT, astore_0, jsr s, aload_0, areturn, s: astore_1,
                COLLECT, ret 1
            == operands wait under a subroutine
            class T version 49
            run L~Object; | iconst_1, TEXT, jsr s, jsr s, aload_2, JOIN, areturn, s: astore_1, COLLECT, iconst_2, TEXT,
                astore_2, ret 1
            == nested subroutines
            class T version 49
            run L~Object; | iconst_1, TEXT, astore_0, jsr a, jsr a, aload_0, areturn, a: astore_1, jsr b, jsr b, ret 1,
                b: astore_2, COLLECT, aload_0, ldc string:+, JOIN, astore_0, ret 2
            == return from two subroutines at once
            class T version 49
            run I | iconst_0, istore_0, jsr a, iinc 0 1, iload_0, ireturn, a: astore_1, jsr b, iinc 0 100, ret 1,
                b: astore_2, iinc 0 10, ret 1
            == the same with addresses that are stored late
            class T version 49
            run I | iconst_0, istore_0, jsr a, iinc 0 1, iload_0, ireturn, a: nop, iconst_0, swap, astore_1, pop,
                jsr b, iinc 0 100, ret 1,
                b: dup, pop, astore_2, iinc 0 10, ret 1
            == an address that is stored twice
            class T version 49
            run I | iconst_0, istore_0, jsr a, iinc 0 1, iload_0, ireturn, a: dup, astore_1, astore_3, jsr b,
                iinc 0 100, ret 1,
                b: astore_1, iinc 0 10, ret 3
            == an inner subroutine stores the outer one's address
            class T version 49
            run I | iconst_0, istore_0, jsr a, iinc 0 1, iload_0, ireturn, a: jsr b, iinc 0 100, ret 1, b: astore_2,
                astore_1, iinc 0 10, ret 1
            == jumping out of a subroutine, round a loop
            class T version 49
            run I | iconst_0, istore_0, l: iinc 0 1, jsr s, iload_0, ireturn, s: astore_1, iload_0, iconst_5,
                if_icmplt l, ret 1
            == jumping out to another caller
            class T version 49
            run I | iconst_0, istore_0, jsr s, iconst_m1, ireturn, o: iinc 0 1, jsr s, iload_0, ireturn, s: astore_1,
                iload_0, ifeq o, ret 1
            == a subroutine that never returns
            class T version 49
            run I | goto m, s: pop, iconst_3, ireturn, m: jsr s, iconst_0, ireturn
            == an exception inside a subroutine
            class T version 49
            run L~Object; | iconst_5, TEXT, astore_0, jsr s, jsr s, aload_0, areturn,
                s: astore_1, a: aconst_null, athrow, h: pop, COLLECT, aload_0, aload_0, JOIN, astore_0, ret 1,
                catch a h h
            == an exception out of a subroutine, which is then called again
            class T version 49
            run I | iconst_0, istore_0, a: jsr s, iconst_m1, ireturn, h: astore_2, jsr s, iload_0, ireturn,
                s: astore_1, iinc 0 1, iconst_1, iload_0, iconst_1, isub, idiv, pop, ret 1, e: catch a e h
            == recursive subroutine
            class T version 49
            run V | jsr s, return, s: astore_1, jsr s, ret 1
            == a return address is no reference
            class T version 49
            run V | jsr s, return, s: astore_1, aload_1, pop, ret 1
            == wide subroutine
            class T version 50
            run I | limits 1 400, jsr_w s, iconst_1, ireturn, s: astore 300, ret 300
            == a slot that is a reference on one path only
            class T version 49
            run I | iconst_0, invokestatic T.m:(I)I, iconst_1, invokestatic T.m:(I)I, iadd, ireturn
            method static m (I)I | iload_0, ifeq a, iconst_1, TEXT, astore_1, goto b, a: ldc int:12345, istore_1,
                b: COLLECT, iload_0, ireturn
            == an operand that is a reference on one path only
            run I | iconst_0, invokestatic T.m:(I)I, iconst_1, invokestatic T.m:(I)I, iadd, ireturn
            method static m (I)I | iload_0, ifeq a, iconst_1, TEXT, goto b, a: frame I, ldc int:12345,
                b: frame I / top, COLLECT, iload_0, ireturn
            == an unconstructed object across a loop and a collection
            run L~Object; | iconst_3, istore_0, n: new ~String, dup, astore_1, a: frame I new@n / new@n, COLLECT,
                iinc 0 -1, iload_0, ifne a,
                ldc string:made, invokespecial ~String.<init>:(L~String;)V, aload_1, areturn
            == a local changes under its copies
            run I | iconst_1, istore_0, iload_0, iload_0, iinc 0 10, iload_0, dup, iadd, dup, istore_0, iload_0, iadd,
                iadd, iadd, ireturn
            == two locals swap through the stack
            run L~Object; | iconst_1, TEXT, astore_0, iconst_2, TEXT, astore_1, aload_0, aload_1, astore_0, COLLECT,
                astore_1, aload_0, aload_1,
                JOIN, areturn
            == a long overlaps the last argument
            method static m (II)J | iload_0, i2l, lstore_1, iconst_3, istore_3, lload_1, iload_3, lshl, lreturn
            run J | iconst_5, iconst_0, invokestatic T.m:(II)J, lreturn
            == an int reuses half of a long argument
            method static m (J)I | lload_0, l2i, istore_1, iconst_2, istore_0, iload_0, iload_1, imul, ireturn
            run I | ldc2_w long:21, invokestatic T.m:(J)I, ireturn
            == the receiver's slot is reused in a synchronized method
            constructor
            method synchronized m ()I | iconst_3, istore_0, COLLECT, iload_0, ireturn
            run I | construct T, invokevirtual T.m:()I, ireturn
            == wide locals
            run L~Object; | limits 4 65535, iconst_4, TEXT, astore 65534, ldc2_w double:2.5, dstore 65532, iconst_1,
                istore 256,
                iinc 256 30000, COLLECT, aload 65534, dload 65532, d2i, iload 256, iadd, TEXT, JOIN, areturn
            == a long jump backwards
            run I | iconst_0, istore_0, a: frame I, iinc 0 1, iload_0, iconst_3, if_icmpeq b, goto_w a, b: frame I,
                iload_0, ireturn
            == a handler that is also fallen into
            run L~Object; | a: construct ~Error, h: frame / ~Throwable, COLLECT, areturn, catch a h h
            == a handler that covers itself
            run I | iconst_0, istore_0, aconst_null, h: frame I / ~Throwable, iinc 0 1, iload_0, iconst_3, if_icmpeq e,
                aconst_null, athrow,
                e: frame I / ~Throwable, iload_0, ireturn, catch h e h
            == a handler sees a local from before the failing store
            run L~Object; | iconst_1, TEXT, astore_0, a: aconst_null, invokevirtual ~Object.toString:()L~String;,
                astore_0, aload_0, areturn,
                h: frame ~String / ~Throwable, COLLECT, aload_0, areturn, catch a h h
            == operands are left behind by a return
            run I | lconst_1, aconst_null, iconst_2, ireturn
            == a monitor that is not held
            no message
            run V | ldc string:x, monitorexit, return
            """.replace("TEXT", "invokestatic ~Integer.toString:(I)L~String;")
                .replace("JOIN", "invokevirtual ~String.concat:(L~String;)L~String;")
                .replace("COLLECT", "invokestatic ~System.gc:()V"));
        for (Shuffle shuffle : SHUFFLES)
            for (int sources = 0; sources < 3; sources++) Cases.run(shuffle.source(sources));
    }
}
