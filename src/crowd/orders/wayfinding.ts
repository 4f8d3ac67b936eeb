// Starts the searches that a crowd needs. What a unit needs is marked on the unit until it has its answer. So work that
// is under way can be dropped at any time, and need not be saved.
import { type Budget, Meter } from '../../search/budget.ts';
import { answer } from '../standstill/answers.ts';
import { renewDetour } from '../standstill/detours.ts';
import { placeGroup } from './groups.ts';
import { Jobs } from './jobs.ts';
import { SHARED_FROM } from './aims.ts';
import type { Aim, Group, Member, Order, World } from './model.ts';
import { takeRoute } from './routes.ts';
import { CHART_EVERY, type Reader, readsChart, shareWays } from './sharing.ts';

export class Wayfinder {
  private readonly world: World;
  private readonly jobs = new Jobs();

  constructor(world: World) {
    this.world = world;
  }

  /** Works within the budget, or with none until every unit has its answer. */
  update(budget: Budget): void {
    const { jobs } = this;
    const { isLimited } = new Meter(budget);
    // With no budget, what happens depends only on what a saved crowd holds.
    if (!isLimited) jobs.reset();
    do {
      this.startJobs();
      if (jobs.size === 0) return;
      jobs.work(budget);
    } while (!isLimited);
    this.startJobs();
  }

  /** Call it when a grid has been reframed. */
  forgetFrames(): void {
    this.jobs.drop(({ outlastsFrames }) => !outlastsFrames);
  }

  private startJobs(): void {
    const { world, jobs } = this;
    jobs.drop((job) => !job.isWanted());
    const sharers = new Map<Aim, Reader[]>();
    // The units of a new group wait one round for their places. If those take longer, they make for its middle meanwhile.
    const newGroups = new Set<Group>();
    for (const member of [...world.needy].sort((a, b) => a.id - b.id)) {
      const { order } = member;
      const unplaced = order?.group?.reach === undefined ? order?.group : undefined;
      if (!order?.needsWay && !member.asksFor && !unplaced) world.needy.delete(member);
      if (!order) continue;
      if (member.asksFor && !jobs.isBusy(member)) this.inquire(member, order);
      if (unplaced && !jobs.isBusy(unplaced)) newGroups.add(this.place(unplaced, member));
      if (!order.needsWay || jobs.isBusy(order) || (unplaced && newGroups.has(unplaced))) continue;
      if (!member.isFree) continue;
      if (order.obstacles.length > 0) this.goRound(member, order);
      else if (!readsChart(member, order)) this.search(member, order);
      else if (!sharers.get(order.aim)?.push({ member, order })) sharers.set(order.aim, [{ member, order }]);
    }
    for (const [aim, needy] of sharers) {
      if (needy.length >= SHARED_FROM) this.share(aim, needy);
      else for (const { member, order } of needy) this.search(member, order);
    }
    const due = world.isAsleep ? [] : [...world.sharedAims].filter((aim) => world.clock > aim.chartDue);
    due.sort((a, b) => a.seniority - b.seniority || a.planner.radius - b.planner.radius);
    for (const aim of due) this.share(aim, []);
  }

  private search(member: Member, order: Order): void {
    const { aim, place, stopsMade } = order;
    const asked = { aim, place, stopsMade, quarryAt: aim.quarry?.position };
    const isWanted = (): boolean => member.order === order && order.needsWay;
    const job = { owners: [order], isUrgent: hasNoWay(member), isWanted, outlastsFrames: true };
    this.jobs.addSearch(job, member.planner.search(member.position, ...member.query()), (route) => {
      takeRoute(member, order, route, asked);
    });
  }

  private goRound(member: Member, order: Order): void {
    const isWanted = (): boolean => member.order === order && order.needsWay;
    const job = { owners: [order], isUrgent: hasNoWay(member), isWanted };
    this.jobs.addTask(job, member.planner, (context) => renewDetour(member, order, context));
  }

  /** Serves those who need a way, and all others who are walking to the same aim. */
  private share(aim: Aim, needy: readonly Reader[]): void {
    const { world, jobs } = this;
    const isUrgent = needy.some(({ member }) => hasNoWay(member));
    if (isUrgent) jobs.drop((job) => job.owners[0] === aim && !job.isUrgent);
    if (jobs.isBusy(aim)) return;
    const readers: Reader[] = [];
    for (const member of world.all) {
      const { order } = member;
      if (order?.aim === aim && (order.needsWay || member.state === 'moving') && readsChart(member, order))
        readers.push({ member, order });
    }
    aim.isCharted = readers.length >= SHARED_FROM;
    if (!aim.isCharted) {
      aim.chartDue = world.clock + CHART_EVERY;
      return;
    }
    const isWanted = (): boolean => readers.some(({ member, order }) => member.order === order);
    const job = { owners: [aim, ...needy.map(({ order }) => order)], isUrgent, isWanted };
    jobs.addTask(job, aim.planner, (context) => shareWays(world, aim, readers, context));
  }

  private inquire(member: Member, order: Order): void {
    const { waitsFor, asksFor } = member;
    const isWanted = (): boolean =>
      member.order === order && member.asksFor === asksFor && member.waitsFor === waitsFor;
    const job = { owners: [member], isUrgent: false, isWanted };
    this.jobs.addTask(job, member.planner, (context) => answer(member, order, context));
  }

  private place(group: Group, first: Member): Group {
    const members = this.world.all.filter(({ order }) => order?.group === group);
    const isWanted = (): boolean => members.some(({ order }) => order?.group === group);
    const job = { owners: [group], isUrgent: true, isWanted };
    this.jobs.addTask(job, first.planner, (context) => placeGroup(group, members, context));
    return group;
  }
}

function hasNoWay({ state }: Member): boolean {
  return state === 'planning';
}
